//! The two ways to put JSON and a buffer into one file.

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use spinney_core::limits::Limit;

use super::buffer::{Buffer, COMPRESSION};

/// GLB counts its length in 32 bits; this leaves room for the headers.
pub const BYTES: Limit = Limit { most: u32::MAX as u64 - 64, unit: "bytes in one glTF file" };

/// `json` is an object without `buffers`, which the container adds, since only it knows where the bytes go.
fn open_buffer_entry(json: &[u8], buffer: &Buffer<'_>) -> Vec<u8> {
    [&json[..json.len() - 1], format!(r#","buffers":[{{"byteLength":{}"#, buffer.len()).as_bytes()].concat()
}

pub fn write_glb(json: &[u8], buffer: &Buffer<'_>, mut writer: impl Write) -> io::Result<()> {
    let mut json = open_buffer_entry(json, buffer);
    if buffer.unpacked_len > 0 {
        json.extend(
            format!(
                r#"}},{{"byteLength":{},"extensions":{{"{COMPRESSION}":{{"fallback":true}}}}"#,
                buffer.unpacked_len
            )
            .bytes(),
        );
    }
    json.extend(b"}]}");
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let total = 12 + 8 + json.len() + 8 + buffer.len();
    writer.write_all(
        &[b"glTF", &word(2)[..], &word(total), &word(json.len()), b"JSON", &json, &word(buffer.len()), b"BIN\0"]
            .concat(),
    )?;
    buffer.write(writer)
}

pub fn write_gltf(json: &[u8], buffer: &Buffer<'_>, mut writer: impl Write) -> io::Result<()> {
    writer.write_all(&open_buffer_entry(json, buffer))?;
    writer.write_all(br#","uri":"data:application/octet-stream;base64,"#)?;
    let mut encoder = EncoderWriter::new(io::BufWriter::new(writer), &STANDARD);
    buffer.write(&mut encoder)?;
    let mut writer = encoder.finish()?;
    writer.write_all(b"\"}]}\n")?;
    writer.flush()
}
