//! Builds the dashboard with npm, and lists its files for `lib.rs` to embed.

use std::{
    env,
    fmt::Write,
    fs, io,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

const PREBUILT: &str = "HOLDCO_UI_DIST";
const SOURCES: [&str; 7] =
    ["src", "public", "index.html", "frame-runtime.ts", "package.json", "package-lock.json", "vite.config.ts"];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match embed() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("Cannot build Holdco's dashboard: {error}");
            ExitCode::FAILURE
        }
    }
}

fn embed() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let dist = out.join("dist");
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    match env::var_os(PREBUILT).filter(|folder| !folder.is_empty()) {
        Some(prebuilt) => copy_prebuilt(Path::new(&prebuilt), &dist)?,
        None => build(&dist)?,
    }
    fs::write(out.join("assets.rs"), asset_table(&dist)?)?;
    Ok(())
}

/// Copies, so that the folder may change while the compiler runs.
fn copy_prebuilt(prebuilt: &Path, dist: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={}", prebuilt.display());
    if !prebuilt.join("index.html").is_file() {
        return Err(format!("{PREBUILT} is {}, which has no index.html.", prebuilt.display()).into());
    }
    if dist.exists() {
        fs::remove_dir_all(dist)?;
    }
    for file in files_in(prebuilt)? {
        let copy = dist.join(file.strip_prefix(prebuilt)?);
        fs::create_dir_all(copy.parent().unwrap_or(dist))?;
        fs::copy(file, copy)?;
    }
    Ok(())
}

fn build(dist: &Path) -> Result<()> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
    // npm writes this file last, so it is also missing after an interrupted install.
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&["ci", "--include=dev", "--no-audit", "--no-fund"])?;
    }
    npm(&["run", "build", "--", "--emptyOutDir", "--outDir", &dist.to_string_lossy()])
}

fn npm(arguments: &[&str]) -> Result<()> {
    // Cargo reads a build script's stdout as instructions.
    match Command::new("npm").args(arguments).stdout(io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`npm {}` ended with {status}.", arguments.join(" ")).into()),
        Err(error) => Err(format!(
            "npm cannot be run ({error}). Install Node.js 26 or later, or set {PREBUILT} to a built dashboard."
        )
        .into()),
    }
}

/// A Rust expression: every file with its path and its compressed twin.
fn asset_table(dist: &Path) -> Result<String> {
    let mut table = String::from("&[\n");
    for file in files_in(dist)?.iter().filter(|file| file.extension().is_none_or(|extension| extension != "gz")) {
        let path = file.strip_prefix(dist)?.to_string_lossy().replace('\\', "/");
        let twin = file.with_added_extension("gz");
        let gzip = if twin.is_file() { format!("Some(include_bytes!({twin:?}))") } else { "None".into() };
        writeln!(table, "File {{ path: {path:?}, bytes: include_bytes!({file:?}), gzip: {gzip} }},")?;
    }
    Ok(table + "]")
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_in(&path)?) } else { files.push(path) }
    }
    files.sort();
    Ok(files)
}
