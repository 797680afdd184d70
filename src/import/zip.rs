//! Zip archives. Members without a module are ignored, and unreadable members are reported.

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceEntry};

use super::context::{ImportContext, ImportResult};
use super::error::{ImportError, UnreadableMember};
use super::format::InputFormat;

pub fn import_modules(context: &mut ImportContext, bytes: &[u8]) -> ImportResult {
    let archive = ZipArchive::from_slice(bytes).map_err(to_zip_error)?;
    let (module_count, unreadable_count) = (context.output.modules.len(), context.output.unreadable_members.len());
    let (mut entries, mut remaining_size) = (archive.entries(), bytes.len());
    while let Some(header) = entries.next_entry().map_err(to_zip_error)? {
        let path = String::from_utf8_lossy(header.file_path().as_ref()).into_owned();
        let outer_path = context.path.replace(path.clone());
        let result = match archive.get_entry(header.wayfinder()) {
            Ok(entry) => {
                // Overlapping members could take quadratic time to decompress while producing no output.
                remaining_size = remaining_size
                    .checked_sub(entry.data().len())
                    .ok_or_else(|| to_zip_error("its members overlap"))?;

                import_member(context, &header, &entry)
            }
            Err(error) => Err(to_zip_error(error)),
        };
        context.path = outer_path;
        match result {
            Ok(_) | Err(ImportError::Unsupported(_) | ImportError::EmptyZip) => {}
            Err(error) if error.is_fatal() => return Err(error),
            Err(error) => context.output.unreadable_members.push(UnreadableMember { path, error }),
        }
    }
    if context.output.modules.len() > module_count {
        return Ok(true);
    }
    let members = context.output.unreadable_members.split_off(unreadable_count);
    Err(if members.is_empty() { ImportError::EmptyZip } else { ImportError::UnreadableMembers(members) })
}

fn import_member(
    context: &mut ImportContext,
    header: &ZipFileHeaderRecord<'_>,
    entry: &ZipSliceEntry<'_>,
) -> ImportResult {
    let content = match header.compression_method() {
        _ if header.flags().is_encrypted() => return Err(to_zip_error("the member is encrypted")),
        CompressionMethod::STORE => {
            context.read_decompressed(InputFormat::Zip, &mut entry.verifying_reader(entry.data()))?
        }
        CompressionMethod::DEFLATE => context
            .read_decompressed(InputFormat::Zip, &mut entry.verifying_reader(DeflateDecoder::new(entry.data())))?,
        method => return Err(to_zip_error(format!("compression method {method} is not supported; use deflate"))),
    };
    context.import_nested(InputFormat::Zip, |context| context.import_bytes(&content))
}

fn to_zip_error(cause: impl ToString) -> ImportError {
    ImportError::Malformed { format: InputFormat::Zip, reason: cause.to_string() }
}
