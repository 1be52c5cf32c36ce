//! Plays each page of the manual in a folder that holds `routes/` and `examples/`.
//!
//! | Block | Is |
//! |---|---|
//! | One whose first line is a comment with a file's name | That file. Some command below must use it |
//! | `sh` | Commands that must succeed. An `arriero run` with no limit must start |
//! | `console` | `$` and a command, then all that it prints; `…` is any text |
//!
//! The examples of `rules.md` are run by the lint tests, and the blocks of Rust are doctests.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use tempfile::TempDir;

use crate::folders::{folder, write};
use crate::process::{Process, eventually, free_address, repository};

/// Commands that build, test or benchmark arriero itself. `tests/install-check` runs those that install it.
const OF_THE_REPOSITORY: [&str; 4] = ["cargo ", "tests/", ".ci/run", "docker "];

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CONTRIBUTING.md", "examples/README.md"].map(repository);
    let pages = docs.chain(others).filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
#[ignore = "needs PostgreSQL, curl, Graphviz, Neovim, OpenSSL and pre-commit"]
fn every_example_does_what_the_page_shows() {
    std::thread::scope(|scope| {
        for (path, text) in pages() {
            if !path.ends_with("rules.md") && !path.ends_with("library.md") {
                let thread = std::thread::Builder::new().name(path.display().to_string());
                thread.spawn_scoped(scope, move || Reader::new().play(&text)).unwrap();
            }
        }
    });
}

#[test]
fn every_flag_and_link_in_the_text_exists() {
    let command = Regex::new(r"`arriero (\w+)([^`]*)`").unwrap();
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    for (path, text) in pages() {
        for (whole, [name, rest]) in command.captures_iter(&text).map(|it| it.extract()) {
            let help = Command::new(env!("CARGO_BIN_EXE_arriero")).args([name, "--help"]).output();
            let help = String::from_utf8(help.unwrap().stdout).unwrap();
            let mut flags = rest.split([' ', '=']).filter(|word| word.starts_with("--"));
            assert!(
                help.contains("Examples:") && flags.all(|it| help.contains(it)),
                "{path:?}: {whole}"
            );
        }
        let prose: String = text.split('`').step_by(2).collect();
        for link in link.captures_iter(&prose) {
            let target =
                if link[1].is_empty() { path.clone() } else { path.with_file_name(&link[1]) };
            let has = |anchor: regex::Match| anchors(&target).contains(anchor.as_str());
            assert!(target.exists() && link.get(2).is_none_or(has), "{path:?}: {}", &link[0]);
        }
    }
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> BTreeSet<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_dropped = |letter: char| !letter.is_alphanumeric() && letter != '-';
    headings.map(|(_, title)| title.replace(' ', "-").replace(is_dropped, "")).collect()
}

/// Somebody who follows one page.
struct Reader {
    home: TempDir,
    /// Where `cd` has led.
    here: PathBuf,
    /// What stands for 8080.
    port: String,
    server: Option<Process>,
    /// The files that no command has named yet, nor their folder.
    unused: Vec<String>,
}

impl Reader {
    fn new() -> Reader {
        let home = folder([("autograder/submission/README", "")]);
        let (here, port) = (home.path().to_owned(), free_address().port().to_string());
        let reader = Reader { home, here, port, server: None, unused: vec![] };
        reader.succeed(
            r#"cp -r "$REPOSITORY/routes" "$REPOSITORY/examples" "$REPOSITORY/.pre-commit-hooks.yaml" .
            cp -r routes autograder/source && mkdir autograder/results
            git init -q && git add .pre-commit-hooks.yaml
            git -c user.name=test -c user.email= commit -qm hooks && git tag hooks"#,
        );
        reader
    }

    fn play(mut self, page: &str) {
        for block in page.split("```").skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').unwrap();
            let text = text.replace("8080", &self.port).replace(" /autograder", " autograder");
            let first = text.lines().next().unwrap();
            let in_xml = first.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->"));
            match (language, first.strip_prefix("# ").or(first.strip_prefix("-- ")).or(in_xml)) {
                ("sh", _) => {
                    text.replace("\\\n", "").lines().for_each(|line| self.follow(line, None))
                }
                ("console", _) => {
                    for example in format!("\n{text}").split("\n$ ").skip(1) {
                        let (line, printed) = example.split_once('\n').unwrap_or((example, ""));
                        self.follow(line, Some(printed));
                    }
                }
                ("rust", _) => {}
                (_, Some(name)) => self.save(name, &text),
                _ => panic!("this block is neither a file nor commands:\n{text}"),
            }
        }
        assert!(self.unused.is_empty(), "no command uses {:?}", self.unused);
    }

    /// Saves a file. One that another program would read is put to work at once.
    fn save(&mut self, name: &str, text: &str) {
        let text = text.replace("repo: URL", &format!("repo: {}", self.home.path().display()));
        write(&self.here, [(name, text.replace("rev: COMMIT", "rev: hooks"))]);
        match name {
            "init.lua" => self.succeed(
                "nvim --headless --clean -n -u init.lua routes/api.camel.yaml -c 'lua
                local function attached() return (vim.lsp.buf_get_clients(0)[1] or {}).initialized end
                vim.cmd(vim.wait(60000, attached) and \"quit\" or \"cquit\")'".replace("\n", " ").as_str(),
            ),
            ".gitlab-ci.yml" | ".github/workflows/lint.yaml" => {
                self.succeed(text[text.find("arriero ").unwrap()..].lines().next().unwrap());
            }
            ".arriero-lint.yaml" | ".pre-commit-config.yaml" => {}
            _ => self.unused.push(name.into()),
        }
    }

    fn follow(&mut self, line: &str, printed: Option<&str>) {
        let line = line.split(" # ").next().unwrap().trim();
        // The binary under test stands for the one that Cargo would build.
        if let Some((_, arguments)) =
            line.strip_prefix("cargo run ").and_then(|it| it.split_once("-- "))
        {
            return self.follow(&format!("arriero {arguments}"), printed);
        }
        self.unused.retain(|name| !line.contains(name.split('/').next().unwrap()));
        let is_endless =
            printed.is_none() && line.starts_with("arriero run") && !line.contains("--max-");
        if let Some(folder) = line.strip_prefix("cd ") {
            self.here.push(folder);
        } else if is_endless || line.ends_with('&') {
            self.server = None;
            let mut command = self.shell(&format!("exec {}", line.trim_end_matches('&')));
            self.server.insert(Process::spawn(&mut command, &self.here)).wait_for(" started in ");
        } else if let Some(printed) = printed {
            let pattern =
                regex::escape(printed.trim()).replace('…', "(?s:.*)").replace('\n', "\n+");
            let pattern = Regex::new(&format!("^{pattern}$")).unwrap();
            let output = || self.shell(&format!("exec 2>&1; {line}")).output().unwrap().stdout;
            let fits = |output: &[u8]| pattern.is_match(String::from_utf8_lossy(output).trim());
            let first = output();
            // What a server shows may lag behind what it was last sent.
            let may_change = line.starts_with("curl") && !line.contains(" -d ");
            if !fits(&first) {
                assert!(may_change, "`{line}` printed:\n{}", String::from_utf8_lossy(&first));
                eventually(|| fits(&output()));
            }
        } else if !OF_THE_REPOSITORY.iter().any(|start| line.contains(start)) {
            self.server = None;
            self.succeed(line);
        }
    }

    fn succeed(&self, script: &str) {
        let output = self.shell(script).output().unwrap();
        let said = [output.stdout, output.stderr].concat();
        assert!(output.status.success(), "`{script}` failed:\n{}", String::from_utf8_lossy(&said));
    }

    fn shell(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_arriero")).parent().unwrap().display();
        let mut shell = Command::new("bash");
        shell.args(["-e", "-o", "pipefail", "-c", script]).current_dir(&self.here);
        shell.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
        shell
            .env("REPOSITORY", repository(""))
            .env("PRE_COMMIT_HOME", self.home.path().join(".cache"));
        shell.env("CAMEL_SERVER_PORT", &self.port).env("CAMEL_SERVER_HOST", "127.0.0.1");
        shell.env("CAMEL_MANAGEMENT_PORT", "0");
        shell
    }
}
