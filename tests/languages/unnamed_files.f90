! A unit that is opened without a file's name is connected to fort.N, for each rank separately.
program unnamed_files
  use mpi
  implicit none
  integer :: me, e, numbers(4)

  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, e)
  open (10, status='old')
  open (11)
  open (12, status='Scratch')
  open (6, status='old')
  read (10, *) numbers(1)
  write (12, *) me
  call MPI_Barrier(MPI_COMM_WORLD, e)
  open (10, status='old', pad='yes') ! changes a mode, and keeps the position
  read (10, *) numbers(2)
  read (11, *) numbers(3)
  rewind (12)
  read (12, *) numbers(4)
  print '(4(i0,1x))', numbers

  open (20 + me, file='/dev/null')
  close (20 + me)
  write (20 + me, *) me
  close (20 + me)
  call MPI_Finalize(e)
end program
