//! Holdco's dashboard, embedded in the binary.

/// One file of the built dashboard.
pub struct Asset {
    pub content_type: &'static str,
    pub bytes: &'static [u8],
    /// The same bytes compressed, for the kinds of file that gain by it.
    pub gzip: Option<&'static [u8]>,
}

/// Finds a file by its path, which has no leading slash: `index.html`, `assets/index-1a2b3c.js`.
pub fn asset(path: &str) -> Option<Asset> {
    let file = FILES.iter().find(|file| file.path == path)?;
    Some(Asset { content_type: content_type(path), bytes: file.bytes, gzip: file.gzip })
}

struct File {
    path: &'static str,
    bytes: &'static [u8],
    gzip: Option<&'static [u8]>,
}

static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("webmanifest") => "application/manifest+json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    }
}
