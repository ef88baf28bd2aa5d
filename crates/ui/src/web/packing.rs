//! Data that a page holds compressed. `parts/packing.js` is the other half.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;

/// The zlib compression level. Higher levels take several times as long, and save only a few percent.
const LEVEL: u8 = 5;

pub fn packed(json: &str) -> String {
    BASE64_STANDARD.encode(compress_to_vec_zlib(json.as_bytes(), LEVEL))
}
