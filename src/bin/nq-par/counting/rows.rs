//! Prints results as text, or as rows of named fields in JSON or CSV.

use clap::{Args, ValueEnum};
use serde_json::{Map, Value};

use crate::exit::Failure;
use crate::streams;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Args, Debug)]
pub struct FormatArg {
    /// How to print the result: JSON has one object a line, and CSV the same fields
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

/// Named fields, in order. A null field does not apply to this row.
#[derive(Debug, Default)]
pub struct Row(Map<String, Value>);

impl Row {
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Row {
        self.0.insert(name.into(), value.into());
        self
    }

    /// A count is a string, because many JSON readers round numbers above 2^53.
    pub fn with_count(self, name: &str, count: impl Into<Option<u128>>) -> Row {
        self.with(name, count.into().map(|count| count.to_string()))
    }

    /// Without its null fields.
    pub fn into_json(mut self) -> Value {
        self.0.retain(|_, value| !value.is_null());
        Value::Object(self.0)
    }

    /// To the microsecond.
    pub fn with_seconds(self, name: &str, seconds: impl Into<Option<f64>>) -> Row {
        self.with(name, seconds.into().map(|seconds| (seconds * 1e6).round() / 1e6))
    }
}

pub struct Rows {
    format: Format,
    /// Later rows may fill fields that the first leaves null, so CSV must keep their columns.
    has_many_rows: bool,
    has_header: bool,
}

impl FormatArg {
    pub fn rows(&self, has_many_rows: bool) -> Rows {
        Rows::new(self.format, has_many_rows)
    }

    /// Prints a command's only result. A closed pipe is no failure here, so that the exit status
    /// still tells of a failed check.
    pub fn print_one(&self, text: &str, row: Row) -> Result<(), Failure> {
        match self.rows(false).print(text, row) {
            Err(Failure::ClosedPipe) => Ok(()),
            printed => printed,
        }
    }
}

impl Rows {
    pub fn new(format: Format, has_many_rows: bool) -> Rows {
        Rows { format, has_many_rows, has_header: false }
    }

    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    /// Whether a row of other names would spoil it.
    pub fn has_columns(&self) -> bool {
        self.format == Format::Csv && self.has_header
    }

    /// Prints one result, as `text` or as `row`. All rows have the same names.
    pub fn print(&mut self, text: &str, Row(mut fields): Row) -> Result<(), Failure> {
        if !self.has_many_rows {
            fields.retain(|_, value| !value.is_null());
        }
        match self.format {
            Format::Text => streams::print(text),
            Format::Json => streams::print(Row(fields).into_json()),
            Format::Csv => {
                if !std::mem::replace(&mut self.has_header, true) {
                    print_csv(fields.keys())?;
                }
                print_csv(fields.values().map(csv_cell))
            }
        }
    }
}

fn print_csv(cells: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<(), Failure> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    streams::print(String::from_utf8(writer.into_inner()?)?.trim_end_matches('\n'))
}

fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(numbers) => numbers.iter().map(csv_cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
