/* Writing OTF2 archives. */
#ifndef TESTS_TRACE_ARCHIVE_H
#define TESTS_TRACE_ARCHIVE_H

#include <otf2/otf2.h>

static inline OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                          void *caller, bool last)
{
    (void)data, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

/* Begins FOLDER/run.otf2, with its files of events open. */
static inline OTF2_Archive *archive_begin(const char *folder)
{
    static const OTF2_FlushCallbacks flush = {always_flush, NULL};
    OTF2_Archive *archive =
        OTF2_Archive_Open(folder, "run", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                          OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);

    OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_OpenEvtFiles(archive);
    return archive;
}

#endif
