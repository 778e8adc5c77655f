// Half of a snapshot is zeros. Leaving those blocks out makes it far quicker to read back than gzip does.

const BLOCK = 4096;

/** The length, a flag for each block, and then the blocks that are flagged. @param {Uint8Array} memory */
export function withoutZeros(memory) {
  const blocks = Array.from({ length: Math.ceil(memory.length / BLOCK) }, (_, n) => memory.subarray(n * BLOCK, (n + 1) * BLOCK));
  const flags = Uint8Array.from(blocks, (block) => Number(block.some(Boolean)));
  const kept = blocks.filter((_, n) => flags[n]);
  const packed = new Uint8Array(4 + flags.length + kept.reduce((sum, block) => sum + block.length, 0));
  new Uint32Array(packed.buffer, 0, 1)[0] = memory.length;
  packed.set(flags, 4);
  kept.forEach((block, n) => packed.set(block, 4 + flags.length + n * BLOCK));
  return packed.buffer;
}

/** @param {ArrayBuffer} packed */
export function withZeros(packed) {
  const memory = new Uint8Array(new Uint32Array(packed, 0, 1)[0]);
  const flags = new Uint8Array(packed, 4, Math.ceil(memory.length / BLOCK));
  const blocks = new Uint8Array(packed, 4 + flags.length);
  let at = 0;
  flags.forEach((isKept, n) => isKept && memory.set(blocks.subarray(at, (at += BLOCK)), n * BLOCK));
  return memory;
}
