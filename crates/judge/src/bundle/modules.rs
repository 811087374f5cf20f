//! Puts a Rust file's modules and `include!`s in place. It works on tokens, so it also finds those
//! that stand inside macros.

use super::edits::{self, Edits, is_mark};
use anyhow::{Context, Result, bail, ensure};
use judge_base::files;
use proc_macro2::{Delimiter, Literal, TokenTree};
use std::path::{Path, PathBuf};

const DEEPEST: usize = 64;
const LARGEST_BYTES: usize = 16 << 20;

/// `None` if there is no such file.
pub type Read<'a> = &'a dyn Fn(&Path) -> Result<Option<Vec<u8>>>;

pub fn inline(root: &Path, read: Read) -> Result<String> {
    File { path: root, read, depth: 0 }.inlined(root.parent().unwrap_or(Path::new("")))
}

struct File<'a> {
    path: &'a Path,
    read: Read<'a>,
    depth: usize,
}

/// What the attributes before a `mod` say.
#[derive(Default)]
struct Attributes {
    path: Option<String>,
    is_conditional: bool,
}

fn string(token: Option<&TokenTree>) -> Option<String> {
    syn::parse2::<syn::LitStr>(token?.clone().into()).ok().map(|literal| literal.value())
}

impl File<'_> {
    fn content(&self, path: &Path) -> Result<Vec<u8>> {
        (self.read)(path)?.with_context(|| format!("there is no file {}", path.display()))
    }

    /// Its modules' files lie in `folder`.
    fn inlined(&self, folder: &Path) -> Result<String> {
        ensure!(self.depth < DEEPEST, "{} includes itself", self.path.display());
        let text = String::from_utf8(files::with_plain_line_ends(self.content(self.path)?));
        let text = text.with_context(|| format!("{} is not UTF-8", self.path.display()))?;
        let text = text.trim_start_matches('\u{feff}');
        let text = if text.starts_with("#!/") {
            text.split_once('\n').unwrap_or_default().1
        } else {
            text
        };
        let mut edits = Edits::default();
        self.scan(
            &edits::tokens(text).with_context(|| self.path.display().to_string())?,
            folder,
            false,
            &mut edits,
        )?;
        let inlined = edits.apply(text);
        ensure!(inlined.len() <= LARGEST_BYTES, "{} comes to over 16 MiB", self.path.display());
        Ok(inlined)
    }

    fn child(&self, path: &Path, folder: &Path) -> Result<String> {
        Ok(File { path, depth: self.depth + 1, ..*self }.inlined(folder)?.trim_end().to_string())
    }

    fn scan(
        &self,
        tokens: &[TokenTree],
        folder: &Path,
        is_nested: bool,
        edits: &mut Edits,
    ) -> Result<()> {
        let beside = self.path.parent().unwrap_or(Path::new(""));
        let mut attributes = Attributes::default();
        for (index, token) in tokens.iter().enumerate() {
            let back = |steps: usize| tokens.get(index.wrapping_sub(steps));
            let word = |steps| {
                back(steps)
                    .filter(|it| matches!(it, TokenTree::Ident(_)))
                    .map(ToString::to_string)
                    .unwrap_or_default()
            };
            let (name, place) = (word(1), || {
                format!("{}: line {}", self.path.display(), token.span().start().line)
            });
            let name = name.trim_start_matches("r#");
            match token {
                TokenTree::Group(group) if is_mark(back(1), '#') => {
                    match &Vec::from_iter(group.stream())[..] {
                        [TokenTree::Ident(key), _, value] if key == "path" => {
                            attributes.path = string(Some(value));
                            edits.replace(
                                tokens[index - 1].span().byte_range().start
                                    ..group.span().byte_range().end,
                                "",
                            );
                        }
                        [TokenTree::Ident(key), ..] => attributes.is_conditional |= key == "cfg",
                        _ => {}
                    }
                }
                TokenTree::Group(group)
                    if is_mark(back(1), '!') && word(2).starts_with("include") =>
                {
                    let Some(file) = string(group.stream().into_iter().next().as_ref())
                        .map(|name| beside.join(name))
                    else {
                        bail!("{}: only a plain file name can be included", place());
                    };
                    let mut range =
                        tokens[index - 2].span().byte_range().start..group.span().byte_range().end;
                    if word(5) == "std" && is_mark(back(3), ':') {
                        range.start = tokens[index - 5].span().byte_range().start;
                    }
                    let text = self.included(&word(2), &file).with_context(place)?;
                    let is_expression = syn::parse_str::<syn::Expr>(&text).is_ok()
                        && syn::parse_file(&text).is_err();
                    if !is_expression && is_mark(tokens.get(index + 1), ';') {
                        range.end = tokens[index + 1].span().byte_range().end;
                    }
                    edits.replace(
                        range,
                        if is_expression && word(2) == "include" {
                            format!("({text}\n)")
                        } else {
                            text
                        },
                    );
                }
                TokenTree::Group(group) => {
                    let is_module = word(2) == "mod" && group.delimiter() == Delimiter::Brace;
                    let inside = if is_module {
                        folder.join(attributes.path.as_deref().unwrap_or(name))
                    } else {
                        folder.to_path_buf()
                    };
                    self.scan(
                        &Vec::from_iter(group.stream()),
                        &inside,
                        is_nested || is_module,
                        edits,
                    )?;
                    if group.delimiter() == Delimiter::Brace {
                        attributes = Attributes::default();
                    }
                }
                _ if is_mark(Some(token), ';') => {
                    let attributes = std::mem::take(&mut attributes);
                    ensure!(
                        !(word(3) == "mod" && is_mark(back(2), '$')),
                        "{}: a module whose name a macro supplies cannot be found",
                        place()
                    );
                    if word(2) == "mod" {
                        let given = attributes
                            .path
                            .map(|path| if is_nested { folder } else { beside }.join(path));
                        let body = self
                            .module(name, folder, given, attributes.is_conditional)
                            .with_context(place)?;
                        edits.replace(token.span().byte_range(), format!(" {{\n{body}\n}}"));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn included(&self, kind: &str, file: &Path) -> Result<String> {
        Ok(match kind {
            "include_str" => Literal::string(&String::from_utf8(self.content(file)?)?).to_string(),
            "include_bytes" => Literal::byte_string(&self.content(file)?).to_string(),
            _ => self.child(file, file.parent().unwrap_or(file))? + "\n",
        })
    }

    fn module(
        &self,
        name: &str,
        folder: &Path,
        given: Option<PathBuf>,
        is_conditional: bool,
    ) -> Result<String> {
        let (own_folder, is_given) = (folder.join(name), given.is_some());
        let usual = || vec![folder.join(format!("{name}.rs")), own_folder.join("mod.rs")];
        let places = given.map_or_else(usual, |path| vec![path]);
        for path in &places {
            if (self.read)(path)?.is_some() {
                return self.child(
                    path,
                    if is_given { path.parent().unwrap_or(folder) } else { &own_folder },
                );
            }
        }
        ensure!(is_conditional, "the module {name} has no file {}", places[0].display());
        Ok(String::new())
    }
}
