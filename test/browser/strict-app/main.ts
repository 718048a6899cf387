import { cluster } from "distcut";
import { plot } from "distcut/plot";

function allowsWebAssembly() {
  try {
    return !!new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
  } catch {
    return false;
  }
}

function fitAndDraw(data, options) {
  const fit = cluster(data, options);
  document.body.replaceChildren(plot(data, fit));
  return { ...fit, labels: [...fit.labels] };
}

Object.assign(globalThis, { allowsWebAssembly, fitAndDraw });
