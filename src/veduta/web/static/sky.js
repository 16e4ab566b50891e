// The brush for the sky's mask. Strokes are sent as they were drawn, and painted again at the photo's full size.

import { $, onClick, onSubmit, reporting, request } from "./api.js";
import { announce } from "./changes.js";

const TINT = [255, 0, 170];
const [form, easel, canvas, tip] = ["#brush", "#easel", "canvas", "#tip"].map((each) => $(each));
const pen = canvas.getContext("2d");
const address = `photos/${form.dataset.photo}/sky`;
let saved; // the library's mask, tinted
let strokes = [];
let drawing;

async function load(say) {
  say("Finding the sky…");
  const response = await fetch(`/api/${address}`);
  if (!response.ok) throw new Error((await response.json()).detail);
  const mask = await createImageBitmap(await response.blob());
  Object.assign(canvas, { width: mask.width, height: mask.height });
  pen.drawImage(mask, 0, 0);
  saved = pen.getImageData(0, 0, mask.width, mask.height);
  for (let at = 0; at < saved.data.length; at += 4) saved.data.set([...TINT, saved.data[at]], at);
  strokes = [];
  fit();
  redraw();
  canvas.dataset.ready = "";
  say("");
}

function fit() {
  const whole = Math.min(easel.clientWidth, (0.8 * innerHeight * canvas.width) / canvas.height);
  const [x, y] = [(easel.scrollLeft + easel.clientWidth / 2) / easel.scrollWidth, (easel.scrollTop + easel.clientHeight / 2) / easel.scrollHeight];
  $("#layers").style.width = `${Math.floor(whole * form.elements.zoom.valueAsNumber)}px`;
  easel.scrollTo(x * easel.scrollWidth - easel.clientWidth / 2, y * easel.scrollHeight - easel.clientHeight / 2);
}

function draw({ sky, radius, points }) {
  pen.globalCompositeOperation = sky ? "source-over" : "destination-out";
  Object.assign(pen, { lineWidth: 2 * radius * canvas.width, lineCap: "round", lineJoin: "round", strokeStyle: `rgb(${TINT})` });
  pen.beginPath();
  for (const [x, y] of [points[0], ...points]) pen.lineTo(x * canvas.width, y * canvas.width);
  pen.stroke();
}

function redraw() {
  pen.putImageData(saved, 0, 0);
  strokes.forEach(draw);
  $("#back").disabled = $("[value=save]").disabled = !strokes.length;
}

const placeOf = ({ offsetX, offsetY }) => [offsetX, offsetY].map((each) => Number((each / canvas.clientWidth).toFixed(5)));

canvas.addEventListener("pointerdown", (event) => {
  if (!saved || event.button || form.ariaBusy) return;
  canvas.setPointerCapture(event.pointerId);
  const radius = form.elements.size.valueAsNumber / canvas.clientWidth;
  drawing = { sky: form.elements.paints.value === "sky", radius, points: [placeOf(event)] };
  strokes.push(drawing);
  redraw();
});

canvas.addEventListener("pointermove", (event) => {
  const side = `${2 * form.elements.size.valueAsNumber}px`;
  Object.assign(tip.style, { left: `${event.offsetX}px`, top: `${event.offsetY}px`, width: side, height: side });
  tip.hidden = false;
  if (!drawing) return;
  drawing.points.push(placeOf(event));
  draw({ ...drawing, points: drawing.points.slice(-2) });
});

canvas.addEventListener("lostpointercapture", () => (drawing = null));
canvas.addEventListener("pointerleave", () => (tip.hidden = true));
form.elements.zoom.addEventListener("input", fit);
form.elements.shown.addEventListener("change", ({ target }) => canvas.classList.toggle("unseen", !target.checked));
addEventListener("resize", fit);
addEventListener("beforeunload", (event) => strokes.length && event.preventDefault());

onClick("#back", () => {
  strokes.pop();
  redraw();
});

onSubmit("#brush", async (_, { button, say }) => {
  const isSaving = button.value === "save";
  say("Saving…");
  const { change } = await (isSaving ? request("POST", address, { strokes }) : request("DELETE", address));
  await load(say);
  announce(change);
  say(isSaving ? "Saved. New pictures of this photograph follow it." : "The mask is the automatic one again.");
});

reporting(form, load);
