// Starts the page.
import { byId, say } from "dom.js";
import { play } from "player.js";
import { simulate } from "session.js";
import { source } from "source.js";
import { View } from "view.js";

async function start() {
  const view = new View(byId("canvas"));
  say("Loading…");
  const mesh = await source.mesh();
  await (mesh.live ? simulate(view) : play(view, mesh));
  say("");
}

start().catch((error) => say(error.message));
