/**
 * Decompresses one raw Snappy block. Damaged input gives wrong pixels, never more than out holds.
 * @param {Uint8Array} block
 * @param {Uint8ClampedArray} out of the size that the block declares
 */
export function unsnappy(block, out) {
  let at = 0;
  let size = 0;
  /** @param {number} bytes */
  const number = (bytes) => {
    let value = 0;
    for (let i = 0; i < bytes; i++) value += block[at++] * 2 ** (8 * i);
    return value;
  };
  while (block[at++] & 0x80); // the declared size

  while (at < block.length && size < out.length) {
    const tag = block[at++];
    const kind = tag & 3;
    if (kind === 0) {
      const length = 1 + (tag >> 2 < 60 ? tag >> 2 : number((tag >> 2) - 59));
      out.set(block.subarray(at, at + Math.min(length, out.length - size)), size);
      at += length;
      size += length;
      continue;
    }
    const length = kind === 1 ? 4 + ((tag >> 2) & 7) : 1 + (tag >> 2);
    const offset = kind === 1 ? ((tag >> 5) << 8) + number(1) : number(kind === 2 ? 2 : 4);
    // A copy may overlap its own output, so it goes a byte at a time.
    for (const end = size + length; size < end; size++) out[size] = out[size - offset];
  }
}
