"use strict";
// Text from the game reaches the page only as text nodes, never as markup.

const $ = (id) => document.getElementById(id);
const trace = JSON.parse($("data").textContent);
const steps = trace.steps ?? [];
const shots = trace.shots ?? [];
const log = trace.log ?? [];
const state = { step: -1, shot: -1, view: "game", path: "" };

function make(tag, className, ...children) {
	const element = document.createElement(tag);
	element.className = className;
	element.append(...children);
	return element;
}

function choose(list, index) {
	list.querySelector('[aria-selected="true"]')?.removeAttribute("aria-selected");
	list.children[index]?.setAttribute("aria-selected", "true");
	list.children[index]?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

const clamp = (index, list) => Math.max(0, Math.min(list.length - 1, index));
const framesOf = (step) => (step.to > step.from + 1 ? `frames ${step.from + 1}–${step.to}` : `frame ${step.to}`);

// A step opens on the moment that it aimed or failed, or else on the last moment up to its end.
function showStep(index) {
	index = clamp(index, steps);
	const number = steps[index].number;
	const telling = (shot) => shot.step === number && (steps[index].error ? shot.targets : shot.pointer);
	const aimed = shots.findLastIndex(telling);
	state.view = steps[index].visual ? "side" : "game";
	show(index, aimed >= 0 ? aimed : shots.findLastIndex((shot) => shot.step <= number));
}

function showShot(index) {
	if (shots.length === 0) return;
	index = clamp(index, shots);
	state.view = "game";
	show(Math.max(0, steps.findLastIndex((step) => step.number <= shots[index].step)), index);
}

function show(step, shot) {
	Object.assign(state, { step, shot });
	choose($("steps"), step);
	choose($("film"), shot);
	$("scrubber").value = shot;
	$("moment").textContent = shots[shot] ? `frame ${shots[shot].frame} · ${shots[shot].label}` : "";
	drawDetail(steps[step]);
	drawLog(steps[step], shots[shot]?.step === steps[step].number ? shots[shot].frame : steps[step].to);
	drawTree();
}

function drawDetail(step) {
	$("detail").replaceChildren(
		make("div", "faint", `${step.place} · ${framesOf(step)}`),
		make("pre", "", step.source || step.name),
		...(step.saw ?? []).map((line) => make("pre", "faint", line)),
		make("pre", "failed", step.error ?? ""),
	);
}

function drawLog(step, frame) {
	let last;
	log.forEach((line, i) => {
		const row = $("log").children[i];
		row.classList.toggle("later", line.frame > frame);
		row.classList.toggle("now", line.frame > step.from && line.frame <= frame);
		if (line.frame <= frame) last = row;
	});
	last?.scrollIntoView({ block: "nearest" });
}

function mark(className, [x, y, width, height]) {
	const element = make("div", className);
	Object.assign(element.style, { left: `${x * 100}%`, top: `${y * 100}%`, width: `${width * 100}%`, height: `${height * 100}%` });
	return element;
}

function drawStage(inspected) {
	const { visual, number } = steps[state.step];
	const shot = shots[state.shot];
	const picture = trace.pictures?.[shot?.picture];
	$("views").hidden = !visual;
	for (const button of $("views").children) button.setAttribute("aria-pressed", button.dataset.view === state.view);
	for (const view of $("stage").querySelectorAll("[data-view]")) {
		view.hidden = view.dataset.view !== state.view || (state.view === "game" && !picture);
	}
	$("no-picture").hidden = state.view !== "game" || Boolean(picture);
	if (picture) $("picture").src = picture;
	for (const image of visual ? $("stage").querySelectorAll("[data-visual]") : []) image.src = visual[image.dataset.visual];
	const own = shot?.step === number ? shot : {};
	$("marks").replaceChildren(
		...(own.targets ?? []).map((box) => mark("target", box)),
		...(own.pointer ? [mark("pointer", own.pointer)] : []),
		...(inspected?.box ? [mark("inspected", inspected.box)] : []),
	);
}

// Returns the nodes of the current moment that fit the search, each with its path.
function listedNodes() {
	const names = [];
	const words = $("search").value.toLowerCase();
	const nodes = (trace.trees?.[shots[state.shot]?.tree] ?? []).map((index) => {
		const node = trace.nodes[index];
		names.splice(node.depth, Infinity, node.name);
		return { ...node, path: `/${names.join("/")}` };
	});
	return nodes.filter((node) => [node.name, node.class, node.text, node.properties?.flat()].join(" ").toLowerCase().includes(words));
}

function inspect(node) {
	state.path = node?.path ?? state.path;
	drawTree();
}

function drawTree() {
	const nodes = listedNodes();
	$("tree").replaceChildren(...nodes.map((node) => {
		const row = make("li", node.hidden ? "hidden-node" : "", node.name, " ", make("span", "faint", node.text ? `“${node.text}”` : node.class));
		row.role = "option";
		row.style.setProperty("--depth", $("search").value ? 0 : node.depth);
		row.onclick = () => inspect(node);
		return row;
	}));
	const index = nodes.findIndex((node) => node.path === state.path);
	choose($("tree"), index);
	drawNode(nodes[index]);
	drawStage(nodes[index]);
}

function drawNode(node) {
	if (!node) {
		$("node").replaceChildren(make("span", "faint", "Pick a node to see its properties and a selector for it."));
		return;
	}
	const selector = make("code", "", `Find(${JSON.stringify(node.selector)})`);
	selector.id = "selector";
	const rows = [["path", node.path], ["class", node.class], ...(node.properties ?? [])];
	$("node").replaceChildren(selector, make("table", "", ...rows.map((row) => make("tr", "", ...row.map((cell) => make("td", "", cell))))));
}

function moveInTree(by) {
	const nodes = listedNodes();
	inspect(nodes[clamp(nodes.findIndex((node) => node.path === state.path) + by, nodes)]);
}

function switchTheme() {
	const root = document.documentElement.dataset;
	const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
	root.theme = isDark ? "light" : "dark";
}

function onKey(event) {
	const inTree = event.target === $("search") || event.target === $("tree");
	const vertical = (by) => (inTree ? moveInTree(by) : showStep(state.step + by));
	const anywhere = { ArrowUp: () => vertical(-1), ArrowDown: () => vertical(1), Escape: () => $("steps").focus() };
	const outsideFields = {
		ArrowLeft: () => showShot(state.shot - 1),
		ArrowRight: () => showShot(state.shot + 1),
		Home: () => showStep(0),
		End: () => showStep(steps.length - 1),
		"/": () => $("search").focus(),
		t: switchTheme,
	};
	const act = anywhere[event.key] ?? (event.target instanceof HTMLInputElement ? undefined : outsideFields[event.key]);
	if (act && !event.ctrlKey && !event.metaKey && !event.altKey) {
		event.preventDefault();
		act();
	}
}

steps.forEach((step, i) => {
	const facts = make("small", "", make("span", "", step.place), make("span", "", framesOf(step)));
	const row = make("li", step.error ? "failed" : "", make("code", "", ...step.name.split(/(?<=\))(?=\.)/).flatMap((call) => [call, make("wbr", "")])), facts);
	row.role = "option";
	row.onclick = () => showStep(i);
	$("steps").append(row);
});
shots.forEach((shot, i) => {
	const button = make("button", "", String(shot.frame));
	if (shot.picture >= 0) button.prepend(Object.assign(new Image(), { loading: "lazy", alt: "", src: trace.pictures[shot.picture] }));
	button.tabIndex = -1;
	button.onclick = () => showShot(i);
	$("film").append(button);
});
for (const line of log) {
	const row = make("pre", line.error ? "failed" : "", make("span", "faint", `${line.frame} `), line.text);
	row.onclick = () => showStep(steps.findIndex((step, i) => step.to >= line.frame || i === steps.length - 1));
	$("log").append(row);
}
if (log.length === 0) $("log").append(make("span", "faint", "The game printed nothing."));
$("output").textContent = trace.output;
$("scrubber").max = Math.max(0, shots.length - 1);
$("scrubber").oninput = (event) => showShot(Number(event.target.value));
$("wipe").oninput = (event) => $("wiped").style.setProperty("--wipe", `${event.target.value}%`);
$("search").oninput = drawTree;
$("theme").onclick = switchTheme;
for (const button of $("views").children) {
	button.onclick = () => {
		state.view = button.dataset.view;
		drawTree();
	};
}
document.onkeydown = onKey;
// Thumbnails get their widths as they load, which moves the chosen one.
window.onload = () => choose($("film"), state.shot);

const failedStep = steps.findLastIndex((step) => step.error);
showStep(failedStep >= 0 ? failedStep : steps.length - 1);
