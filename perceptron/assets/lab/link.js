// State as a part of an address: JSON, deflated, in base64url. What comes back is a stranger's.

const MOST_BYTES = 2_100_000; // a spec and its prose, each at its limit
const SIP = 1024;

/** @param {unknown} state */
export async function packed(state) {
  const stream = new Blob([JSON.stringify(state)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * The JSON that a link holds, not yet parsed. It is empty if the link is damaged or too large.
 * @param {string} text
 * @returns {Promise<string>}
 */
export async function inflated(text) {
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    // Fed in sips, because a few bytes can inflate to a thousand times their size.
    let [read, size] = [0, 0];
    const sips = new ReadableStream({
      pull(to) {
        if (read >= bytes.length) return to.close();
        to.enqueue(bytes.subarray(read, read + SIP));
        read += SIP;
      },
    });
    const limit = new TransformStream({
      transform(chunk, to) {
        size += chunk.length;
        if (size > MOST_BYTES) to.error();
        else to.enqueue(chunk);
      },
    });
    return await new Response(sips.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
  } catch {
    return "";
  }
}

/**
 * Whatever a link holds, or nothing.
 * @param {string} text
 * @returns {Promise<any>}
 */
export async function unpacked(text) {
  try {
    return JSON.parse(await inflated(text));
  } catch {
    return undefined;
  }
}
