// Packets (see packet.h), from the server or from blocks of the page itself.
import { byId } from "dom.js";

const ARRAY_TYPES = { float: Float32Array, int: Int32Array };

function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const packet = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  let offset = 4 + length;
  for (const [name, type, count] of packet.arrays) {
    packet[name] = new ARRAY_TYPES[type](buffer, offset, count);
    offset += 4 * count;
  }
  packet.byteLength = buffer.byteLength;
  return packet;
}

async function download(path, options) {
  const lost = () => {
    throw new Error("The viewer's server does not answer. Start `sateen view` again, and reload this page.");
  };
  const response = await fetch(path, options).catch(lost);
  if (!response.ok) throw new Error(await response.text());
  return unpack(await response.arrayBuffer().catch(lost));
}

async function readBlock(name) {
  const block = byId(`packet-${name}`);
  if (!block || block.textContent.length % 4 !== 0 || !block.nextSibling) {
    throw new Error("This file is cut off. Export or copy it again.");
  }
  const letters = atob(block.textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return unpack(bytes.buffer);
}

const server = {
  mesh: () => download("mesh"),
  frame: (index, extras) => download(`frame/${index}?${extras.map((name) => `${name}=1`).join("&")}`),
  live: (request) => download("live", { method: "POST", body: JSON.stringify(request) }),
};

const isExported = byId("packet-mesh") || location.protocol === "file:";

// A long page has fit maps only in its last frame, and there is nobody to ask for more.
const blocks = { mesh: () => readBlock("mesh"), frame: async (index) => ({ fit: {}, ...(await readBlock(index)) }) };

export const source = isExported ? blocks : server;
