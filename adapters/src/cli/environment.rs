//! The part of the server's environment that agents get.

use std::collections::BTreeMap;

/// Nothing here may hold a credential. That rules out the proxy variables, whose URLs often do.
#[rustfmt::skip]
const INHERITED: &[&str] = &[
    "PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LANGUAGE",
    "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
    "SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE",
    "CARGO_HOME", "RUSTUP_HOME", "GOPATH", "GOROOT", "JAVA_HOME", "DOTNET_ROOT", "GEM_HOME", "PYENV_ROOT",
    "VIRTUAL_ENV", "NVM_DIR", "PNPM_HOME", "VOLTA_HOME", "BUN_INSTALL", "ASDF_DATA_DIR", "MISE_DATA_DIR",
];

pub(crate) type Variables = BTreeMap<String, String>;

pub(crate) fn inherited() -> Variables {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .filter(|(name, _)| INHERITED.contains(&name.as_str()) || name.starts_with("LC_"))
        .collect()
}
