//! The dashboard's embedded files. Any path that is no file is one of its pages.

use actix_web::{HttpRequest, HttpResponse, http::header};

use super::auth;
use crate::error::{Error, Result};

const POLICY: &str = "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; \
    frame-ancestors 'none'; base-uri 'none'; form-action 'self'; object-src 'none'";
/// The page in which a plugin's UI runs. `sandbox` gives it an origin of its own even when it is opened directly, so
/// it has neither the sign-in nor the dashboard's storage. It can load nothing: the dashboard hands it its code.
const PLUGIN_FRAME: &str = "plugin-frame.html";
const PLUGIN_FRAME_POLICY: &str = "sandbox allow-scripts allow-forms; default-src 'none'; \
    script-src 'unsafe-inline' 'unsafe-eval' blob:; style-src 'unsafe-inline'; img-src data: blob:; font-src data:; \
    media-src data: blob:; frame-ancestors 'self'; base-uri 'none'; form-action 'none'";

pub fn serve(request: &HttpRequest) -> Result<HttpResponse> {
    let path = request.path().trim_start_matches('/');
    let is_versioned = path.starts_with("assets/");
    let asset = holdco_ui::asset(path).or_else(|| holdco_ui::asset("index.html").filter(|_| !is_versioned));
    let asset = asset.filter(|_| request.method().is_safe()).ok_or_else(|| Error::not_found("page", request.path()))?;
    let mut response = HttpResponse::Ok();
    response
        .content_type(asset.content_type)
        .insert_header((
            header::CONTENT_SECURITY_POLICY,
            if path == PLUGIN_FRAME { PLUGIN_FRAME_POLICY } else { POLICY },
        ))
        .insert_header((header::REFERRER_POLICY, "same-origin"))
        .insert_header((header::VARY, "accept-encoding"))
        .insert_header((
            header::CACHE_CONTROL,
            if is_versioned { "public, max-age=31536000, immutable" } else { "no-cache" },
        ));
    let takes_gzip =
        auth::text(request, header::ACCEPT_ENCODING.as_str()).is_some_and(|encodings| encodings.contains("gzip"));
    Ok(match asset.gzip.filter(|_| takes_gzip) {
        Some(gzip) => response.insert_header((header::CONTENT_ENCODING, "gzip")).body(gzip),
        None => response.body(asset.bytes),
    })
}
