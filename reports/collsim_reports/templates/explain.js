// Steps through the rounds that explain.py gives. Texts enter the page only as textContent.
"use strict";
const byId = (id) => document.getElementById(id);
const story = JSON.parse(byId("story").textContent);
const lastRound = story.rounds.length - 1;

const WIDTH = 1000, TOP = 44, RANK = 40, RECEIVER = 350, GRID = 400, CHAR_WIDTH = 7.5;
const rowHeight = Math.min(38, 640 / story.ranks);
const roomy = rowHeight >= 16;
const SENDER = roomy ? 190 : RANK + 8; // where arrows start: after their labels, if they have any
// With a single block, it says more to give each rank's share of it a column.
const bySource = story.blocks.length === 1 && !story.fromRoot;
const columns = bySource ? Array.from({length: story.ranks}, (_, r) => String(r)) : story.blocks;
const columnWidth = Math.min(110, (WIDTH - GRID - 10) / columns.length);

let round = 0, timer = null;

const runsOf = (set) => set.split(",").map((run) => run.split("-").map(Number))
    .map((ends) => [ends[0], ends[ends.length - 1]]);
const sizeOf = (set) => runsOf(set).reduce((size, [first, last]) => size + last - first + 1, 0);
const middleOf = (rank) => TOP + (rank + 0.5) * rowHeight;

// For each rank and column, whose data it holds after this round and since which round.
function ownership() {
    const held = Array.from({length: story.ranks}, () => []);
    story.rounds.slice(0, round + 1).forEach(({gains}, since) => {
        for (const [rank, blocks, of] of gains) {
            const before = held[rank], gain = {of, since};
            if (bySource)
                held[rank] = [];
            for (const [first, last] of runsOf(bySource ? of : blocks))
                for (let column = first; column <= last; column++)
                    held[rank][column] = (bySource && before[column]) || gain;
        }
    });
    return held;
}

function add(parent, name, attributes, text = "") {
    const element = document.createElementNS(byId("board").namespaceURI, name);
    for (const [key, value] of Object.entries(attributes))
        element.setAttribute(key, value);
    element.textContent = text;
    return parent.appendChild(element);
}

function drawFrame(board) {
    const marker = add(board, "marker", {id: "tip", viewBox: "0 0 8 8", refX: 8, refY: 4,
                                         markerWidth: 7, markerHeight: 7, orient: "auto"});
    add(marker, "path", {d: "M0 0L8 4L0 8z", fill: "#0072b2"});
    add(board, "text", {x: 4, y: 10, class: "heading"}, "sender");
    add(board, "text", {x: RECEIVER + 34, y: 10, class: "heading", "text-anchor": "end"}, "receiver");
    if (columns.length)
        add(board, "text", {x: GRID, y: 10, class: "heading"},
            (round ? "then holds" : "holds") + (bySource ? " the data of rank" : ""));

    const stride = 2 ** Math.max(0, Math.ceil(Math.log2(15 / rowHeight)));
    for (let rank = 0; rank < story.ranks; rank += stride)
        for (const x of [RANK, RECEIVER + 34])
            add(board, "text", {x, y: middleOf(rank), "text-anchor": "end"}, rank);

    const room = CHAR_WIDTH * (2 + columns.reduce((most, label) => Math.max(most, label.length), 0));
    for (let column = 0; column < columns.length; column += Math.ceil(room / columnWidth))
        add(board, "text", {x: GRID + (column + 0.5) * columnWidth, y: TOP - 12,
                            "text-anchor": "middle"}, columns[column]);
}

const describe = ([from, to, size, carries]) => `${from} → ${to}: ${size}  ${carries}`.trim();

function drawMessages(board, transfers) {
    const payloads = new Map();
    for (const transfer of transfers) {
        const [from, to, size, carries] = transfer;
        const line = add(board, "line", {
            x1: SENDER, y1: middleOf(from), x2: RECEIVER, y2: middleOf(to), "marker-end": "url(#tip)",
            "stroke-width": Math.max(0.2, Math.min(1.5, rowHeight / 12))});
        add(line, "title", {}, describe(transfer));
        payloads.set(from, (payloads.get(from) || new Set()).add(carries || size));
    }
    for (const [from, all] of roomy ? payloads : []) {
        const text = [...all].join("; ");
        add(board, "text", {x: SENDER - 6, y: middleOf(from), class: "payload"},
            text.length > 19 ? `${text.slice(0, 18)}…` : text);
    }
}

function drawCell(board, rank, first, count, owned) {
    const share = bySource || story.fromRoot ? 1 : sizeOf(owned.of) / story.ranks;
    const fresh = round > 0 && owned.since === round;
    const x = GRID + first * columnWidth, gap = roomy && columnWidth >= 8 ? 1 : 0;
    const cell = add(board, "rect", {
        x: x + gap, y: TOP + rank * rowHeight + gap, width: count * columnWidth - 2 * gap,
        height: rowHeight - 2 * gap, class: fresh ? "held new" : "held",
        fill: fresh ? "#e69f00" : "#56b4e9", "fill-opacity": 0.2 + 0.8 * share});
    const names = count > 1 ? `${columns[first]}-${columns[first + count - 1]}` : columns[first];
    add(cell, "title", {},
        `rank ${rank}: ` + (bySource ? `{${names}}` : story.fromRoot ? names : `${names} {${owned.of}}`));

    const text = bySource || story.fromRoot ? names : owned.of;
    if (roomy && text.length * CHAR_WIDTH < columnWidth - 4)
        add(board, "text", {x: x + columnWidth / 2, y: middleOf(rank), "text-anchor": "middle",
                            "pointer-events": "none"}, text);
}

// Where cells are too small to tell apart, equal neighbours are drawn as one.
function drawOwnership(board) {
    add(board, "rect", {x: GRID, y: TOP, width: columns.length * columnWidth,
                        height: story.ranks * rowHeight, fill: "#f5f6f7"});
    ownership().forEach((row, rank) => {
        for (let first = 0, count; first < row.length; first += count) {
            for (count = 1; !roomy && first + count < row.length && row[first + count] === row[first];)
                count++;
            if (row[first])
                drawCell(board, rank, first, count, row[first]);
        }
    });
}

function show(wanted) {
    round = Math.max(0, Math.min(lastRound, wanted));
    const {title, transfers} = story.rounds[round], board = byId("board");
    board.replaceChildren();
    board.setAttribute("viewBox", `0 0 ${WIDTH} ${TOP + story.ranks * rowHeight + 8}`);
    drawFrame(board);
    drawMessages(board, transfers);
    drawOwnership(board);
    byId("status").textContent = round ? `Round ${round} of ${lastRound}: ${title}` : "At the start";
    byId("messages").textContent = transfers.map(describe).join("\n") || "None.";
    byId("slider").value = round;
}

function pause() {
    clearInterval(timer);
    timer = null;
    byId("play").textContent = "Play";
}

function play() {
    if (round === lastRound)
        show(0);
    byId("play").textContent = "Pause";
    timer = setInterval(() => {
        show(round + 1);
        if (round === lastRound)
            pause();
    }, Math.max(150, Math.min(1000, 20000 / lastRound)));
}

function goTo(wanted) {
    pause();
    show(wanted);
}

const actions = {
    first: () => goTo(0),
    back: () => goTo(round - 1),
    play: () => (timer ? pause() : play()),
    next: () => goTo(round + 1),
    last: () => goTo(lastRound),
};
const keys = {Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last"};

for (const [id, action] of Object.entries(actions))
    byId(id).addEventListener("click", action);
byId("slider").max = lastRound;
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
document.addEventListener("keydown", (event) => {
    const presses = event.key === " " && event.target.matches("button, summary");
    if (!keys[event.key] || presses || event.altKey || event.ctrlKey || event.metaKey)
        return;
    event.preventDefault();
    actions[keys[event.key]]();
});
show(0);
