use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use plotwright_core::Registry;
use plotwright_language::LoadOptions;

/// Serve an editor: mistakes as you type, completion, help and definitions
#[derive(Args)]
#[command(after_help = "Your editor starts it, and speaks the Language Server Protocol on standard input and output.
docs/editors.md has the set-up for Neovim, Helix and VS Code.

Examples:
  plotwright lsp
  plotwright lsp --script-root bots")]
pub struct Lsp {
    /// Let scripts import and extend files anywhere under this folder
    #[arg(long, value_name = "DIR")]
    script_root: Option<PathBuf>,
    /// Some editors add it
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self, registry: &Registry) -> Result<()> {
        if let Some(root) = &self.script_root {
            root.read_dir().with_context(|| format!("`--script-root` names {}", root.display()))?;
        }
        Ok(plotwright_lsp::serve(LoadOptions { script_root: self.script_root, ..LoadOptions::new(registry) })?)
    }
}
