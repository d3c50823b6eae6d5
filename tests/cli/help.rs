//! `--help`, the completions and the man page.

use std::process::Stdio;

use crate::support::{Project, output_of};

const SHELLS: [&str; 5] = ["bash", "elvish", "fish", "powershell", "zsh"];

/// Each command that `--help` lists, with its own help.
fn commands(project: &Project) -> Vec<(String, String)> {
    let help = project.run("--help", 0).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name));
    let all: Vec<_> = names.map(|name| (name.to_owned(), project.run(&format!("{name} --help"), 0).stdout)).collect();
    assert!(all.len() >= 10, "{help}");
    all
}

/// The long flags that a help lists, without their dashes.
fn flags(help: &str) -> impl Iterator<Item = &str> {
    let lines = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    lines.filter_map(|line| line.split_once("--")?.1.split([' ', '[', '=']).next())
}

/// The commands that only print a document.
fn printing_commands() -> Vec<String> {
    let schemas = ["spec", "palette", "atlas"].map(|file| format!("schema {file}"));
    [&schemas[..], &SHELLS.map(|shell| format!("completions {shell}")), &["man".to_owned()]].concat()
}

#[test]
fn every_help_has_an_example_of_its_own_command() {
    let project = Project::new();
    assert!(project.run("--help", 0).stdout.contains("Examples:\n  bakesheet "));
    for (name, help) in commands(&project) {
        assert!(help.contains(&format!("Examples:\n  bakesheet {name}")), "{help}");
    }
}

#[test]
fn completions_know_every_command_and_flag() {
    let project = Project::new();
    let commands = commands(&project);
    for shell in SHELLS {
        let script = project.run(&format!("completions {shell}"), 0).stdout;
        let dashes = if shell == "fish" { "-l " } else { "--" };
        for (name, help) in &commands {
            assert!(script.contains(name), "{shell} lacks {name}");
            for flag in flags(help) {
                assert!(script.contains(&format!("{dashes}{flag}")), "{shell} lacks {flag}");
            }
        }
    }
    project.refuses("completions cmd", &["bash", "zsh"]);
}

#[cfg(unix)]
#[test]
fn bash_completes_a_flags_value() {
    let project = Project::new();
    project.write("script", project.run("completions bash", 0).stdout);
    let typing = "source ./script; COMP_WORDS=(bakesheet pack --layout t); COMP_CWORD=3
        _bakesheet bakesheet t --layout; echo \"${COMPREPLY[@]}\"";
    assert_eq!(output_of(project.command("bash").args(["-c", typing])).stdout, "tight\n");
}

#[test]
fn the_man_page_has_each_command_with_its_flags_and_examples() {
    let project = Project::new();
    let page = project.run("man", 0).stdout.replace("\\-", "-");
    assert_eq!(page.matches("\n.TH ").count(), 1);
    let (opening, _) = page.split_once(".SH COMMANDS").unwrap();
    for (name, help) in commands(&project) {
        let section = page.split(".SS ").find(|section| section.starts_with(&format!("bakesheet {name}\n"))).unwrap();
        assert!(section.contains(&format!("  bakesheet {name}")), "{section}");
        assert!(flags(&help).count() >= 4, "{help}");
        for flag in flags(&help).map(|flag| format!("\\fB--{flag}\\fR")) {
            assert!(section.contains(&flag) || opening.contains(&flag), "{name} lacks {flag}");
        }
    }
}

#[test]
fn json_holds_what_would_be_printed() {
    let project = Project::new();
    for arguments in printing_commands() {
        let answer = project.json(&arguments, 0);
        let value = &answer[arguments.split(' ').next().unwrap()];
        let text = value.as_str().map_or_else(|| format!("{value:#}\n"), str::to_owned);
        assert_eq!(text, project.run(&arguments, 0).stdout);
        // Releases make these files under GitHub Actions.
        let on_github = output_of(project.bakesheet(&arguments).env("GITHUB_ACTIONS", "true"));
        assert_eq!(text, on_github.stdout, "`{arguments}` differs under GitHub Actions");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::new();
    for arguments in printing_commands().into_iter().flat_map(|plain| [format!("{plain} --json"), plain]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = output_of(project.bakesheet(&arguments).stdout(Stdio::from(writer)));
        assert_eq!((output.code, output.stderr.as_str()), (0, ""), "{arguments}");
    }
}
