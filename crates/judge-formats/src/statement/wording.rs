//! The few words that the judge adds to a statement, in each language that it has them in.

use judge_spec::properties::{self, PropertyKind};
use judge_spec::prose::Sentence;

pub struct Wording {
    /// As HTML and packages name the language.
    pub code: &'static str,
    pub time_limit: &'static str,
    pub memory_limit: &'static str,
    pub seconds: &'static str,
    pub input_file: &'static str,
    pub output_file: &'static str,
    pub samples: &'static str,
    pub input: &'static str,
    pub output: &'static str,
    /// The two sides of an interaction.
    pub sides: [&'static str; 2],
    pub subtasks: &'static str,
    pub subtask_columns: [&'static str; 3],
    pub no_more_limits: &'static str,
    pub separator: &'static str,
    letters: &'static str,
    pattern: &'static str,
    property: fn(&PropertyKind) -> &'static str,
}

static ENGLISH: Wording = Wording {
    code: "en",
    time_limit: "Time limit: ",
    memory_limit: "Memory limit: ",
    seconds: "s",
    input_file: "Input file: ",
    output_file: "Output file: ",
    samples: "Samples",
    input: "Input",
    output: "Output",
    sides: ["Your program reads", "Your program writes"],
    subtasks: "Subtasks",
    subtask_columns: ["Subtask", "Points", "Further limits"],
    no_more_limits: "None",
    separator: "; ",
    letters: "{all} has only the characters {code}",
    pattern: "{all} matches the regular expression {code}",
    property: |it| it.english,
};

static CHINESE: Wording = Wording {
    code: "zh",
    time_limit: "时间限制：",
    memory_limit: "空间限制：",
    seconds: "秒",
    input_file: "输入文件：",
    output_file: "输出文件：",
    samples: "样例",
    input: "输入",
    output: "输出",
    sides: ["你的程序读入", "你的程序输出"],
    subtasks: "子任务",
    subtask_columns: ["子任务", "分值", "附加限制"],
    no_more_limits: "无",
    separator: "；",
    letters: "{all} 仅包含字符 {code}",
    pattern: "{all} 匹配正则表达式 {code}",
    property: |it| it.chinese,
};

impl Wording {
    /// Chinese where that is most of the words, and else English. Japanese is told by its kana.
    pub fn of(text: &str) -> &'static Wording {
        let count = |range: std::ops::RangeInclusive<char>| {
            text.chars().filter(|it| range.contains(it)).count()
        };
        let han = count('\u{4e00}'..='\u{9fff}');
        if 4 * han > count('a'..='z') && han > 4 * count('\u{3040}'..='\u{30ff}') {
            &CHINESE
        } else {
            &ENGLISH
        }
    }

    /// In Markdown.
    pub fn say(&self, sentence: &Sentence) -> String {
        let tuple = |parts: &[String]| match parts {
            [only] => format!("${only}$"),
            _ => format!("$({})$", parts.join(", ")),
        };
        let with_code = |words: &str, names: &str, code: &str| {
            words
                .replace("{all}", &format!("${names}$"))
                .replace("{code}", &format!("`` {code} ``"))
        };
        match sentence {
            Sentence::Formula(tex) => format!("${tex}$"),
            Sentence::Letters(names, class) => with_code(self.letters, names, class),
            Sentence::Pattern(names, pattern) => with_code(self.pattern, names, pattern),
            Sentence::Property(name, arguments) => {
                let kind = properties::named(name);
                let has_parameter = kind.is_some_and(PropertyKind::has_parameter);
                let (arguments, parameter) =
                    arguments.split_at(arguments.len() - usize::from(has_parameter));
                let (first, others) = arguments.split_at(1);
                kind.map_or("{all}", self.property)
                    .replace("{parameter}", &tuple(parameter))
                    .replace("{all}", &tuple(arguments))
                    .replace("{n}", &tuple(first))
                    .replace("{ends}", &tuple(others))
            }
        }
    }
}
