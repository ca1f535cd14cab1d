//! The notes file of a workspace. An agent wrote it, so it may be anything, and nothing is opened through a link.

use std::{fs::File, io::Read, os::fd::OwnedFd, path::Path};

use holdco_adapters::Output;
use holdco_entities::{NOTES_FILE, NotesFile};
use rustix::{
    fs::{AtFlags, CWD, FileType, Mode, OFlags, fstat, mkdirat, openat, renameat, statat, unlinkat},
    io::Errno,
};

const MOST_BYTES: u64 = 64 << 10;
/// A file that cannot be read is kept under this name, so that it is not lost and is not reported again.
const SET_ASIDE: &str = "notes.unread";

/// Makes the file's folder, so that appending to the file just works. Returns the file's path.
pub fn make_room(workspace: &Path) -> String {
    if let Ok(workspace) = open_folder(CWD, workspace) {
        // If something is there already, `take` says what is wrong with it.
        mkdirat(workspace, names().0, Mode::from_raw_mode(0o777)).ok();
    }
    workspace.join(NOTES_FILE).display().to_string()
}

/// Reads the file and removes it, so that no later run reports it again. Call it once nothing of the run is alive.
pub fn take(workspace: &Path, output: &Output) -> NotesFile {
    let (folder_name, name) = names();
    let folder = match open_folder(CWD, workspace).and_then(|workspace| open_folder(workspace, folder_name.as_ref())) {
        Ok(folder) => folder,
        Err(Errno::NOENT) => return NotesFile::Absent,
        Err(_) => return NotesFile::Refused(format!("`{folder_name}` is not a plain folder")),
    };
    match read(&folder, name) {
        Ok(None) => NotesFile::Absent,
        Ok(Some(text)) => {
            // If it stays, the server knows its notes when it sees them again.
            unlinkat(&folder, name, AtFlags::empty()).ok();
            NotesFile::Read(output.mask(&output.mask(&text).replace("\r\n", "\n")))
        }
        Err(cause) => NotesFile::Refused(match renameat(&folder, name, &folder, SET_ASIDE) {
            Ok(()) => format!("{cause}. It is now `{folder_name}/{SET_ASIDE}`"),
            Err(_) => cause,
        }),
    }
}

fn names() -> (&'static str, &'static str) {
    NOTES_FILE.split_once('/').unwrap_or_default()
}

fn open_folder(within: impl std::os::fd::AsFd, path: &Path) -> Result<OwnedFd, Errno> {
    openat(within, path, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())
}

fn read(folder: &OwnedFd, name: &str) -> Result<Option<String>, String> {
    let failed = |error: Errno| error.to_string();
    let require_plain = |status: rustix::fs::Stat| match FileType::from_raw_mode(status.st_mode) {
        FileType::RegularFile if status.st_nlink == 1 => Ok(()),
        _ => Err("it is not a plain file".to_owned()),
    };
    match statat(folder, name, AtFlags::SYMLINK_NOFOLLOW) {
        Err(Errno::NOENT) => return Ok(None),
        status => require_plain(status.map_err(failed)?)?,
    }
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = openat(folder, name, flags, Mode::empty()).map_err(failed)?;
    // It may have been swapped since.
    require_plain(fstat(&file).map_err(failed)?)?;
    let mut bytes = Vec::new();
    File::from(file).take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(format!("it has more than {} KiB", MOST_BYTES >> 10));
    }
    // A byte-order mark is dropped, and may choose UTF-16.
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(Some(text.into_owned())),
        _ => Err("it is not UTF-8 text".to_owned()),
    }
}
