//! A command's rights, with every link resolved.

use std::{
    io,
    path::{Component, Path, PathBuf},
};

use super::{Confinement, Sandbox};

#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    pub writable: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    pub closed_ports: Vec<u16>,
}

impl Rules {
    pub fn resolve(sandbox: &Sandbox, confinement: &Confinement) -> io::Result<Self> {
        let existing = |paths: &[PathBuf]| paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut rules = Self {
            writable: existing(&confinement.writable),
            readable: existing(&confinement.readable),
            hidden: sandbox.hidden.iter().chain(&confinement.hidden).map(|path| real(path)).collect(),
            closed_ports: sandbox.closed_ports.clone(),
        };
        // The `holdco` command, wherever it is installed.
        rules.readable.extend(std::env::current_exe());
        let harmless = sandbox.harmless.iter().map(|path| real(path));
        rules.readable.extend(harmless.filter(|path| !rules.hidden.iter().any(|hidden| path.starts_with(hidden))));
        // By the name as it is given, so that no link that an agent has made can open a store.
        let named: Vec<_> = sandbox.writable.iter().chain(&confinement.added).map(|path| without_links(path)).collect();
        let stores: Vec<_> =
            sandbox.real_stores().filter(|store| !named.contains(store) && !rules.hidden.contains(store)).collect();
        rules.hidden.extend_from_slice(&stores);
        let is_closed =
            |real: &Path, hidden: &Path| real.starts_with(hidden) && !stores.iter().any(|store| store == hidden);
        for path in &sandbox.writable {
            rules.add(path, is_closed)?;
        }
        for path in &confinement.added {
            rules.add(path, |real, hidden| is_closed(real, hidden) || hidden.starts_with(real))?;
        }
        Ok(rules)
    }

    fn add(&mut self, path: &Path, clashes: impl Fn(&Path, &Path) -> bool) -> io::Result<()> {
        let refuse = |why: String| Err(io::Error::other(format!("{} cannot be made writable: {why}", path.display())));
        let Ok(real) = path.canonicalize() else { return Ok(()) };
        if self.may_write(&real) {
            return Ok(());
        }
        // An agent that works in a folder above could have made the link.
        if real != without_links(path) {
            return refuse(format!("it leads through a link to {}. If that is meant, name it", real.display()));
        }
        if let Some(hidden) = self.hidden.iter().find(|hidden| clashes(&real, hidden)) {
            return refuse(format!("agents are kept out of {}. Name a folder apart from it", hidden.display()));
        }
        self.writable.push(real);
        Ok(())
    }

    /// `path` is free of links. A folder that holds something hidden may not be changed either.
    pub fn may_write(&self, path: &Path) -> bool {
        let is_clear = |root: &PathBuf| {
            let mut within = self.hidden.iter().filter(|hidden| hidden.starts_with(root));
            path.starts_with(root) && !within.any(|hidden| path.starts_with(hidden) || hidden.starts_with(path))
        };
        self.writable.iter().any(is_clear)
    }
}

/// Where a path leads, or will lead once it exists.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => real(parent).join(name),
        None => path.into(),
    })
}

/// Where a path leads if its only links are the system's own at the top, such as `/home` or `/tmp`.
fn without_links(path: &Path) -> PathBuf {
    let mut plain = real(&path.components().take(2).collect::<PathBuf>());
    for part in path.components().skip(2) {
        match part {
            Component::ParentDir => drop(plain.pop()),
            name => plain.push(name),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longer_path_decides_what_is_writable() {
        let paths = |paths: &[&str]| paths.iter().map(PathBuf::from).collect();
        let rules = Rules {
            writable: paths(&["/srv", "/srv/a/data/work/own"]),
            hidden: paths(&["/srv/a/data"]),
            ..Rules::default()
        };
        for path in ["/srv/b", "/srv/a/database", "/srv/a/data/work/own", "/srv/a/data/work/own/file"] {
            assert!(rules.may_write(path.as_ref()), "{path}");
        }
        for path in ["/etc", "/srv2", "/srv", "/srv/a", "/srv/a/data", "/srv/a/data/key", "/srv/a/data/work/other"] {
            assert!(!rules.may_write(path.as_ref()), "{path}");
        }
    }

    #[test]
    fn only_its_own_name_opens_a_credential_store() {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let store = home.join(".ssh");
        std::fs::create_dir_all(store.join("agent")).unwrap();
        std::os::unix::fs::symlink(&store, home.join("planted")).unwrap();
        let usual = Sandbox { credential_stores: vec![store.clone()], ..Sandbox::default() };
        // `None` if the start fails.
        let is_hidden = |sandbox: &Sandbox, added: &str| {
            let confinement = Confinement { added: vec![home.join(added)], ..Confinement::default() };
            Rules::resolve(sandbox, &confinement).ok().map(|rules| rules.hidden.contains(&store))
        };

        let with_writable_home = Sandbox { writable: vec![home.clone()], ..usual.clone() };
        for sandbox in [&usual, &with_writable_home] {
            let outcomes = ["other", ".ssh/agent", ".ssh", "planted", "."].map(|added| is_hidden(sandbox, added));
            assert_eq!(outcomes, [Some(true), Some(true), Some(false), None, None]);
        }
        assert_eq!(is_hidden(&Sandbox { writable: vec![store.clone()], ..usual.clone() }, "other"), Some(false));
        let hidden_by_name = Sandbox { hidden: vec![store.clone()], ..usual };
        assert_eq!([".ssh", ".ssh/agent"].map(|added| is_hidden(&hidden_by_name, added)), [None, None]);
    }
}
