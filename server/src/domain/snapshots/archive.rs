//! The format: a gzipped tar of `manifest.json`, `rows/<table>/<n>.jsonl`, `attachments/<id>`, `runs/<day>/<file>`
//! and `end`, in that order.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
};

use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use serde::Deserialize;
use tar::{EntryType, Header};

use super::tables;
use crate::{
    domain::{bulk, input::DEEPEST, issues::attachments, prelude::*},
    store::{Row, RunLogFile, Table},
};

const FORMAT: &str = "holdco-snapshot";
const VERSION: u64 = 1;
/// Rows are gathered up to this size, because a tar entry starts with its length.
const BYTES_PER_PART: usize = 256 << 10;
/// Above the longest row, and the longest file of a run.
const MOST_PART_BYTES: u64 = 32 << 20;
const BLOCK: usize = 512;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub exported_at: Timestamp,
    pub company_id: CompanyId,
    pub issue_prefix: String,
    pub log: LogEnds,
    pub people: Vec<Person>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LogEnds {
    pub origin_hash: String,
    pub seq: i64,
    pub hash: String,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Person {
    pub id: UserId,
    pub name: String,
    pub email: Option<String>,
    pub is_instance_owner: bool,
}

pub struct Writer {
    output: GzEncoder<BufWriter<File>>,
    rows: Vec<u8>,
    parts: usize,
}

impl Writer {
    pub fn start(file: File, manifest: &Manifest) -> Result<Self> {
        let output = GzEncoder::new(BufWriter::new(file), Compression::fast());
        let (mut writer, mut fields) = (Self { output, rows: Vec::new(), parts: 0 }, json!(manifest));
        fields["format"] = FORMAT.into();
        fields["version"] = VERSION.into();
        fields["leftOut"] = tables::LEFT_OUT.iter().copied().collect();
        writer.bytes("manifest.json", &serde_json::to_vec_pretty(&fields)?).map(|()| writer)
    }

    pub fn row(&mut self, table: &Table, row: &Row) -> Result<()> {
        serde_json::to_writer(&mut self.rows, row)?;
        self.rows.push(b'\n');
        if self.rows.len() >= BYTES_PER_PART { self.end_rows(table) } else { Ok(()) }
    }

    pub fn end_rows(&mut self, table: &Table) -> Result<()> {
        let rows = std::mem::take(&mut self.rows);
        if rows.is_empty() {
            return Ok(());
        }
        self.parts += 1;
        self.bytes(&format!("rows/{}/{:06}.jsonl", table.name, self.parts), &rows)
    }

    pub fn run_output(&mut self, file: RunLogFile, content: &[u8]) -> Result<()> {
        self.bytes(&format!("runs/{file}"), content)
    }

    /// The caller then writes exactly `size` bytes, and calls [`Self::end_entry`].
    pub fn attachment(&mut self, id: AttachmentId, size: u64) -> Result<&mut impl Write> {
        self.begin_entry(&format!("attachments/{id}"), size).map(|()| &mut self.output)
    }

    pub fn end_entry(&mut self, size: u64) -> Result<()> {
        Ok(self.output.write_all(&[0; BLOCK][..(size.next_multiple_of(BLOCK as u64) - size) as usize])?)
    }

    /// Returns the file, to be read from its start.
    pub fn finish(mut self) -> Result<File> {
        self.bytes("end", &[])?;
        self.output.write_all(&[0; 2 * BLOCK])?;
        let mut file = self.output.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.rewind()?;
        Ok(file)
    }

    fn bytes(&mut self, path: &str, content: &[u8]) -> Result<()> {
        self.begin_entry(path, content.len() as u64)?;
        self.output.write_all(content)?;
        self.end_entry(content.len() as u64)
    }

    fn begin_entry(&mut self, path: &str, size: u64) -> Result<()> {
        let mut header = Header::new_ustar();
        header.set_path(path)?;
        header.set_size(size);
        header.set_mode(0o600);
        header.set_cksum();
        Ok(self.output.write_all(header.as_bytes())?)
    }
}

pub enum Part<'a> {
    Manifest(Manifest),
    Rows(&'a Table, Vec<Row>),
    Attachment(AttachmentId, &'a mut dyn Read),
    RunOutput(RunLogFile, &'a mut dyn Read),
}

pub fn damaged(problem: impl Display) -> Error {
    let problem = problem.to_string();
    Error::broken_rule("bad_snapshot", format!("This snapshot cannot be imported: {}.", problem.trim_end_matches('.')))
}

pub fn unreadable(cause: impl Display) -> Error {
    damaged(format_args!("it is damaged or cut off ({cause})"))
}

/// Hands each part to `visit`, the manifest first, with how far into the file it lies.
pub async fn read(mut file: &File, mut visit: impl AsyncFnMut(Part, u64) -> Result<()>) -> Result<()> {
    file.rewind()?;
    let mut input = BufReader::new(file);
    // Safari unpacks a .gz as it saves it.
    let is_packed = input.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    let mut archive =
        tar::Archive::new(if is_packed { Box::new(GzDecoder::new(input)) as Box<dyn Read> } else { Box::new(input) });
    let (tables, mut has_ended) = (tables::carried(), false);
    let not_one =
        || damaged("it is not one that `holdco snapshot export` wrote; a package goes through `holdco company import`");
    // Raw, so that an entry which only lengthens the next one's name is not read into memory.
    for (index, entry) in archive.entries().map_err(unreadable)?.raw(true).enumerate() {
        let mut entry = entry.map_err(|error| if index == 0 { not_one() } else { unreadable(error) })?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let (folder, name) = path.split_once('/').unwrap_or(("", &path));
        let unexpected = || damaged(format_args!("`{}` does not belong in it", path.escape_debug()));
        let too_bulky = |problem: String| damaged(format_args!("`{}` {problem}", path.escape_debug()));
        if (index == 0) != (path == "manifest.json") {
            return Err(if index == 0 { not_one() } else { unexpected() });
        }
        if entry.header().entry_type() != EntryType::Regular || has_ended {
            return Err(unexpected());
        }
        let most = if folder == "attachments" { attachments::MOST_BYTES as u64 } else { MOST_PART_BYTES };
        if entry.size() > most {
            return Err(Error::too_large(&format!("The snapshot's `{}`", path.escape_debug()), most as usize));
        }
        let part = match (folder, name) {
            ("", "manifest.json") => {
                let mut text = Vec::new();
                entry.read_to_end(&mut text).map_err(|_| not_one())?;
                bulk::check_json(&text, DEEPEST).map_err(too_bulky)?;
                Part::Manifest(manifest(serde_json::from_slice(&text).ok()).ok_or_else(not_one)??)
            }
            ("", "end") => {
                has_ended = true;
                continue;
            }
            ("rows", name) => {
                let table = name.split_once('/').and_then(|(name, _)| tables.iter().find(|table| table.name == name));
                let mut lines = Vec::new();
                entry.read_to_end(&mut lines).map_err(unreadable)?;
                // Parsed, small rows take a hundred times their bytes, so a part may hold no more than a real one does.
                if lines.iter().skip(BYTES_PER_PART).filter(|byte| **byte == b'\n').count() > 1 {
                    return Err(damaged(format_args!("`{}` has too many rows", path.escape_debug())));
                }
                bulk::check_json(&lines, DEEPEST).map_err(too_bulky)?;
                let rows =
                    lines.split(|byte| *byte == b'\n').filter(|line| !line.is_empty()).map(serde_json::from_slice);
                let rows: Vec<Row> = rows.collect::<Result<_, _>>().map_err(unreadable)?;
                let mut texts = rows.iter().flat_map(Row::values).filter_map(Value::as_str);
                texts.try_for_each(bulk::check_column).map_err(too_bulky)?;
                Part::Rows(table.ok_or_else(unexpected)?, rows)
            }
            ("attachments", id) => Part::Attachment(id.parse().map_err(|_| unexpected())?, &mut entry),
            ("runs", name) => Part::RunOutput(RunLogFile::parse(name).ok_or_else(unexpected)?, &mut entry),
            _ => return Err(unexpected()),
        };
        visit(part, file.stream_position()?).await?;
    }
    // Gzip checks its sum only when it is read to the end.
    io::copy(&mut archive.into_inner().take(1 << 20), &mut io::sink()).map_err(unreadable)?;
    if has_ended { Ok(()) } else { Err(unreadable("its end is missing")) }
}

/// `None` if these are not the fields of a snapshot's manifest.
fn manifest(fields: Option<Value>) -> Option<Result<Manifest>> {
    let fields = fields.filter(|fields| fields["format"] == FORMAT)?;
    Some(match fields["version"].as_u64()? {
        VERSION => serde_json::from_value(fields).map_err(unreadable),
        other => Err(damaged(format_args!("it has format {other}, and this server reads {VERSION}. Upgrade Holdco"))),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    const CONTENT: &[u8] = b"An attachment.";

    fn sample() -> Vec<u8> {
        let manifest = Manifest {
            exported_at: Timestamp::from_millis(0),
            company_id: CompanyId::generate(),
            issue_prefix: "ACM".to_owned(),
            log: LogEnds { origin_hash: String::new(), seq: 0, hash: String::new() },
            people: Vec::new(),
        };
        let (mut writer, mut bytes) = (Writer::start(tempfile::tempfile().unwrap(), &manifest).unwrap(), Vec::new());
        writer.bytes(&format!("attachments/{}", AttachmentId::generate()), CONTENT).unwrap();
        writer.finish().unwrap().read_to_end(&mut bytes).unwrap();
        bytes
    }

    async fn attached(archive: &[u8]) -> Result<Vec<u8>> {
        let (mut file, mut found) = (tempfile::tempfile()?, Vec::new());
        file.write_all(archive)?;
        read(&file, async |part, _| {
            if let Part::Attachment(_, content) = part {
                content.read_to_end(&mut found).map_err(unreadable)?;
            }
            Ok(())
        })
        .await?;
        Ok(found)
    }

    #[test]
    fn fuzz_a_damaged_snapshot_is_refused_or_whole() {
        let (runtime, sample) = (tokio::runtime::Builder::new_current_thread().build().unwrap(), sample());
        assert_eq!(runtime.block_on(attached(&sample)).unwrap(), CONTENT);
        fuzzing::check(fuzzing::damaged(sample), |archive| match runtime.block_on(attached(&archive)) {
            Ok(found) => assert_eq!(found, CONTENT),
            Err(error) => assert!(error.is_refusal(), "{error}"),
        });
    }
}
