// Inside a worker: start Pyodide from the files given, and then do one job after another.

import { LOCK, PYODIDE } from "./built.js";

let reply, mostHeap;
let heap = 0;
let starved = false;

const crashed = (error) => postMessage({ crash: String(error?.message || error), starved });

// Pyodide has no setting for this. A refusal reaches Python as a MemoryError.
function capMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    const wanted = this.buffer.byteLength + pages * 2 ** 16;
    starved = true;
    if (wanted > mostHeap) throw new RangeError("out of memory");
    const before = grow.call(this, pages);
    [heap, starved] = [wanted, false];
    return before;
  };
}

// Pyodide would fetch and compile these again, need the host to know their types, and hang if
// either failed. This also leaves it no way to the network.
function supply({ module, stdlib }) {
  self.fetch = async (address) => new Response(String(address).endsWith(".zip") ? stdlib : null);
  WebAssembly.instantiateStreaming = (_, imports) =>
    WebAssembly.instantiate(module, imports).then((instance) => ({ instance, module }), crashed);
}

async function start({ files, memory }) {
  mostHeap = memory;
  capMemory();
  supply(files);
  const indexURL = new URL(PYODIDE, import.meta.url).href;
  const { loadPyodide } = await import(`${indexURL}pyodide.js`);
  const python = await loadPyodide({ indexURL, lockFileContents: LOCK });
  python.unpackArchive(files.packages, "zip", { extractDir: "/packages" });
  python.pyimport("sys").path.append("/packages");
  reply = python.pyimport("cardwright.web.site.serving").reply;
  return {};
}

// A proof is warned once, while there is still room to take a sample instead.
async function work({ job, body }) {
  let warned = false;
  const tell = (progress) => {
    postMessage({ progress });
    return !warned && (warned = heap > mostHeap * 0.6);
  };
  const answer = reply(job, body, tell, (early) => postMessage({ progress: JSON.parse(early) }));
  return { answer, heap, starved };
}

onmessage = ({ data }) => (data.files ? start : work)(data).then((said) => postMessage(said), crashed);
onunhandledrejection = ({ reason }) => crashed(reason);
