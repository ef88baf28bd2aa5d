// Decodes the JSON that `packed` in `assets.rs` compressed with zlib and encoded as Base64.

/**
 * @param {string} packed
 * @returns {Promise<unknown>}
 */
export async function unpacked(packed) {
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
