//! Reads a folder on the server's machine.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{Entry, Tree, is_litter, refusal};
use crate::error::Result;

pub async fn from_folder(root: PathBuf) -> Result<Tree> {
    tokio::task::spawn_blocking(move || read(&root)).await?
}

fn read(root: &Path) -> Result<Tree> {
    if !root.is_absolute() || !root.is_dir() {
        return Err(refusal(format!("`{}` is not the absolute path of a folder on the server.", root.display())));
    }
    let mut tree = Tree { name: root.file_name().map(|name| name.to_string_lossy().into()), ..Tree::default() };
    let walk = WalkDir::new(root).min_depth(1).into_iter();
    for found in walk.filter_entry(|found| !found.file_name().to_str().is_some_and(is_litter)) {
        let found = found.map_err(refusal)?;
        let unreadable = |error| refusal(format!("`{}` cannot be read: {error}.", found.path().display()));
        let entry = match found.file_type() {
            kind if kind.is_dir() => Entry::Folder,
            kind if kind.is_file() => Entry::File(File::open(found.path()).map_err(unreadable)?),
            _ => Entry::Link,
        };
        tree.add(&found.path().strip_prefix(root).map_err(refusal)?.to_string_lossy(), entry)?;
    }
    Ok(tree)
}
