//! The settings that coding agents share.

use crate::settings::{Kind, Setting};

pub(crate) const MODEL: Setting = Setting {
    name: "model",
    title: "Model",
    description: "A model, by the name that the CLI knows. Left blank, the CLI chooses.",
    kind: Kind::TEXT,
};

pub(crate) const INSTRUCTIONS_FILE: Setting = Setting {
    name: "instructionsFilePath",
    title: "Instructions file",
    description: "A file that is added to the agent's instructions. A relative path starts at the working folder.",
    kind: Kind::TEXT,
};

pub(crate) const SKIP_PERMISSIONS: Setting = Setting {
    name: "dangerouslySkipPermissions",
    title: "Use tools without asking",
    description: "Nobody is there to answer a prompt, so without this only tools that are already allowed run.",
    kind: Kind::Flag { default: true },
};

pub(crate) const COMMAND: Setting = Setting {
    name: "command",
    title: "Command",
    description: "The CLI's program: a name on the PATH, or a path.",
    kind: Kind::TEXT,
};

pub(crate) const EXTRA_ARGS: Setting = Setting {
    name: "extraArgs",
    title: "Extra arguments",
    description: "Added to the end of the command line.",
    kind: Kind::TextList,
};

/// [`MODEL`] with some names to choose from.
pub(crate) const fn models(examples: &'static [&'static str]) -> Setting {
    Setting { kind: Kind::Text { default: None, examples }, ..MODEL }
}

/// How hard the model thinks, under the name that Paperclip gives it for this CLI.
pub(crate) const fn effort(name: &'static str, options: &'static [&'static str]) -> Setting {
    let description = "How hard the model thinks. Not every model has every level.";
    Setting { name, title: "Effort", description, kind: Kind::Choice { options, default: None } }
}

/// A coding agent's settings: its default command, then its model and what else is its own, then the shared rest.
macro_rules! coding_settings {
    ($command:expr, $($own:expr),+ $(,)?) => {
        $crate::settings::Settings(&[
            $($own,)+
            $crate::cli::CWD,
            $crate::cli::WRITABLE_FOLDERS,
            $crate::coding::settings::INSTRUCTIONS_FILE,
            $crate::settings::ENV,
            $crate::settings::PROVIDER_ACCOUNT,
            $crate::settings::Setting {
                kind: $crate::settings::Kind::Text { default: $command, examples: &[] },
                ..$crate::coding::settings::COMMAND
            },
            $crate::coding::settings::EXTRA_ARGS,
            $crate::settings::TIMEOUT,
            $crate::settings::INACTIVITY,
            $crate::cli::GRACE,
        ])
    };
}
pub(crate) use coding_settings;
