//! A number for each square, drawn as a shade.

use std::io::{self, Write};

use super::draw::{close_document, open_document};
use crate::board::Square;
use crate::board::square::FileName;

const CELL: usize = 44;
const LEFT: usize = 40;
const TOP: usize = 44;
const SCALE_STEPS: usize = 24;
const SCALE_STEP_WIDTH: usize = 15;

/// The shades of the least count, of the middle of the range, and of the greatest.
const SHADES: [[f64; 3]; 3] = [[255.0, 247.0, 222.0], [244.0, 148.0, 66.0], [122.0, 20.0, 38.0]];

/// White text is the easier to read from this heat on.
const DARK_FROM: f64 = 0.7;

/// For a heat from 0 to 1.
fn shade(heat: f64) -> String {
    let half = usize::from(heat > 0.5);
    let (from, to, part) = (SHADES[half], SHADES[half + 1], 2.0 * heat - half as f64);
    let [red, green, blue] = [0, 1, 2].map(|at| (from[at] + (to[at] - from[at]) * part) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// `rows` has how many of the `solutions` have a queen on each square.
pub(crate) fn write_heat_map(
    rows: &[Vec<u128>],
    solutions: u128,
    out: &mut impl Write,
) -> io::Result<()> {
    let (n, counts) = (rows.len(), || rows.iter().flatten().copied());
    let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
    let (scale_width, bottom) = (SCALE_STEPS * SCALE_STEP_WIDTH, TOP + n * CELL);
    let title = format!("Solutions with a queen on each square, n = {n}");
    open_document(out, LEFT + scale_width.max(n * CELL) + 20, bottom + 92, &title)?;
    writeln!(out, r#"<text x="{LEFT}" y="28">n = {n}: per cent of {solutions} solutions</text>"#)?;

    writeln!(out, r#"<g text-anchor="middle" font-size="12">"#)?;
    for (index, count) in counts().enumerate() {
        let square = Square::new(index / n, index % n);
        let (x, y) = (LEFT + square.column() * CELL, TOP + square.row() * CELL);
        let heat = (count - least) as f64 / (most - least).max(1) as f64;
        let (fill, name) = (shade(heat), square.name(n));
        let ink = if heat < DARK_FROM { "" } else { r#" fill="white""# };
        let share = 100.0 * count as f64 / solutions.max(1) as f64;
        writeln!(
            out,
            r#"<g><title>{name}: {count}</title><rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}" stroke="white"/><text x="{}" y="{}"{ink}>{share:.1}</text></g>"#,
            x + CELL / 2,
            y + CELL / 2 + 4
        )?;
    }
    for line in 0..n {
        let (middle, file) = (line * CELL + CELL / 2, FileName(line));
        writeln!(out, r#"<text x="{}" y="{}">{file}</text>"#, LEFT + middle, bottom + 18)?;
        writeln!(out, r#"<text x="{}" y="{}">{}</text>"#, LEFT - 16, TOP + middle + 4, n - line)?;
    }
    writeln!(out, "</g>")?;

    let (scale_top, labels) = (bottom + 38, bottom + 72);
    for step in 0..SCALE_STEPS {
        let (x, fill) =
            (LEFT + step * SCALE_STEP_WIDTH, shade(step as f64 / (SCALE_STEPS - 1) as f64));
        writeln!(
            out,
            r#"<rect x="{x}" y="{scale_top}" width="{SCALE_STEP_WIDTH}" height="14" fill="{fill}"/>"#
        )?;
    }
    writeln!(out, r#"<text x="{LEFT}" y="{labels}">{least}</text>"#)?;
    writeln!(
        out,
        r#"<text x="{}" y="{labels}" text-anchor="end">{most}</text>"#,
        LEFT + scale_width
    )?;
    close_document(out)
}
