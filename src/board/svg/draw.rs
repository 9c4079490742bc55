//! The SVG of one board. All text in it is numbers and letters of our own, so none needs escaping.

use std::io::{self, Write};

use super::Picture;
use crate::board::Square;
use crate::board::square::FileName;

const PAPER: &str = "#ffffff";
const INK: &str = "#24292f";
const LIGHT_SQUARE: &str = "#f3e3c3";
const DARK_SQUARE: &str = "#cba578";
const GIVEN: &str = "#0b5cd5";
const BLOCKED: &str = "#6e7781";
const WRONG: &str = "#d1242f";

/// A crown in the unit square: five points with a ball on each, above a band.
const CROWN: &str = r#"<path d="M.27 .7 .15 .33 .33 .53 .32 .25 .44 .51 .5 .21 .56 .51 .68 .25 .67 .53 .85 .33 .73 .7ZM.26 .74H.74V.84H.26Z"/><circle cx=".15" cy=".31" r=".055"/><circle cx=".32" cy=".23" r=".055"/><circle cx=".5" cy=".19" r=".055"/><circle cx=".68" cy=".23" r=".055"/><circle cx=".85" cy=".31" r=".055"/>"#;

/// Some XML parsers refuse very long attributes.
const MARKS_PER_PATH: usize = 2000;

pub(super) fn open_document(
    out: &mut impl Write,
    width: usize,
    height: usize,
    title: &str,
) -> io::Result<()> {
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14" fill="{INK}">"#
    )?;
    writeln!(out, r#"<title>{title}</title><defs><g id="queen">{CROWN}</g></defs>"#)?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{PAPER}"/>"#)
}

pub(super) fn close_document(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "</svg>")
}

/// A picture and its place on the page, in pixels.
pub(super) struct Frame<'a> {
    picture: &'a Picture,
    left: usize,
    top: usize,
    side: usize,
    /// The side of one square.
    cell: f64,
}

impl<'a> Frame<'a> {
    pub fn new(picture: &'a Picture, left: usize, top: usize, side: usize) -> Frame<'a> {
        Frame { picture, left, top, side, cell: side as f64 / picture.n.max(1) as f64 }
    }

    pub fn draw(&self, out: &mut impl Write) -> io::Result<()> {
        if self.picture.is_scatter() {
            self.scatter(out)?;
        } else {
            self.chessboard(out)?;
        }
        self.attacks(out)?;
        let Frame { left, top, side, .. } = self;
        writeln!(
            out,
            r#"<rect x="{left}" y="{top}" width="{side}" height="{side}" fill="none" stroke="{INK}"/>"#
        )
    }

    /// Files and ranks on a chessboard; column and row numbers, from 1, on a scatter.
    pub fn coordinates(&self, out: &mut impl Write) -> io::Result<()> {
        let (n, is_scatter) = (self.picture.n, self.picture.is_scatter());
        let spacing = if is_scatter { 100.0 } else { 24.0 };
        let round_numbers =
            (0..9).flat_map(|power| [1, 2, 5].map(|unit| unit * 10usize.pow(power)));
        let step = round_numbers.into_iter().find(|&step| step as f64 * self.cell >= spacing);
        let step = step.unwrap_or(n);
        for number in (step..=n).step_by(step) {
            let (row, column_label) = if is_scatter {
                (number - 1, number.to_string())
            } else {
                (n - number, FileName(number - 1).to_string())
            };
            let (x, y) = self.centre(Square::new(row, number - 1));
            let (before, below) = (self.left - 8, self.top + self.side + 22);
            writeln!(
                out,
                r#"<text x="{x:.1}" y="{below}" text-anchor="middle">{column_label}</text><text x="{before}" y="{y:.1}" dy="5" text-anchor="end">{number}</text>"#
            )?;
        }
        Ok(())
    }

    pub fn caption(&self, out: &mut impl Write, text: &str, below: usize) -> io::Result<()> {
        let (x, y) = (self.left + self.side / 2, self.top + self.side + below);
        writeln!(out, r#"<text x="{x}" y="{y}" text-anchor="middle">{text}</text>"#)
    }

    fn centre(&self, square: Square) -> (f64, f64) {
        let along = |start: usize, index: usize| start as f64 + (index as f64 + 0.5) * self.cell;
        (along(self.left, square.column()), along(self.top, square.row()))
    }

    fn chessboard(&self, out: &mut impl Write) -> io::Result<()> {
        let Frame { picture, left, top, cell, .. } = *self;
        let n = picture.n;
        writeln!(out, r#"<g transform="translate({left} {top}) scale({cell:.5})">"#)?;
        writeln!(out, r#"<rect width="{n}" height="{n}" fill="{LIGHT_SQUARE}"/>"#)?;
        // Stripes across and stripes down cancel where they cross, which leaves a1 dark.
        write!(out, r#"<path fill="{DARK_SQUARE}" fill-rule="evenodd" d=""#)?;
        (0..n).rev().step_by(2).try_for_each(|row| write!(out, "M0 {row}h{n}v1H0z"))?;
        (1..n).step_by(2).try_for_each(|column| write!(out, "M{column} 0v{n}h1V0z"))?;
        writeln!(out, r#""/>"#)?;

        let corner = |square: &Square| format!("M{} {}", square.column(), square.row());
        let tiles = picture.blocked.iter().map(|square| corner(square) + "h1v1h-1z");
        paths(out, &format!(r#"class="blocked" fill="{BLOCKED}""#), tiles)?;
        let crosses =
            picture.blocked.iter().map(|square| corner(square) + "m.3 .3l.4 .4m0-.4l-.4 .4");
        paths(out, &format!(r#"fill="none" stroke="{PAPER}" stroke-width=".06""#), crosses)?;
        let tiles = picture.given.iter().map(|square| corner(square) + "h1v1h-1z");
        paths(out, &format!(r#"class="given" fill="{GIVEN}""#), tiles)?;

        for queen in &picture.queens {
            let fill = if picture.given.contains(queen) { PAPER } else { INK };
            let (x, y) = (queen.column(), queen.row());
            writeln!(out, r##"<use xlink:href="#queen" x="{x}" y="{y}" fill="{fill}"/>"##)?;
        }
        writeln!(out, "</g>")
    }

    fn scatter(&self, out: &mut impl Write) -> io::Result<()> {
        let picture = self.picture;
        // The dots cover about the same share of the board, however many they are.
        let size = (0.3 * self.side as f64 / (picture.queens.len() as f64).sqrt()).clamp(0.5, 7.0);
        self.dots(out, &picture.blocked, "blocked", BLOCKED, self.cell.max(1.0))?;
        self.dots(out, &picture.queens, "queens", INK, size)?;
        let given_size = if picture.given.len() > 1000 { size } else { 10.0 };
        self.dots(out, &picture.given, "given", GIVEN, given_size)
    }

    fn dots(
        &self,
        out: &mut impl Write,
        squares: &[Square],
        class: &str,
        colour: &str,
        size: f64,
    ) -> io::Result<()> {
        let dots = squares.iter().map(|&square| self.centre(square));
        let style = format!(
            r#"class="{class}" stroke="{colour}" stroke-width="{size:.2}" stroke-linecap="round""#
        );
        paths(out, &style, dots.map(|(x, y)| format!("M{x:.1} {y:.1}h.01")))
    }

    /// A line between each two queens that attack each other, a ring round each, and a band over
    /// each empty row.
    fn attacks(&self, out: &mut impl Write) -> io::Result<()> {
        let attacks = &self.picture.attacks;
        let bands = attacks.empty_rows.iter().map(|&row| {
            format!("M{} {:.1}h{}", self.left, self.centre(Square::new(row, 0)).1, self.side)
        });
        let height = self.cell.max(3.0);
        let style = format!(
            r#"class="empty" stroke="{WRONG}" stroke-opacity=".35" stroke-width="{height:.2}""#
        );
        paths(out, &style, bands)?;

        let radius = (0.45 * self.cell).max(5.0);
        let marks = attacks.pairs.iter().map(|pair| {
            let [(x1, y1), (x2, y2)] = pair.map(|queen| self.centre(queen));
            // The line runs from ring to ring.
            let inset = (radius / (x2 - x1).hypot(y2 - y1)).min(0.5);
            let (dx, dy) = ((x2 - x1) * inset, (y2 - y1) * inset);
            let line = format!("M{:.1} {:.1}L{:.1} {:.1}", x1 + dx, y1 + dy, x2 - dx, y2 - dy);
            line + &ring(x1, y1, radius) + &ring(x2, y2, radius)
        });
        let width = (0.06 * self.cell).max(1.5);
        let style =
            format!(r#"class="attack" fill="none" stroke="{WRONG}" stroke-width="{width:.2}""#);
        paths(out, &style, marks)
    }
}

fn ring(x: f64, y: f64, radius: f64) -> String {
    let half = format!("A{radius:.1} {radius:.1} 0 0 0");
    let (left, right) = (x - radius, x + radius);
    format!("M{left:.1} {y:.1}{half} {right:.1} {y:.1}{half} {left:.1} {y:.1}")
}

/// Joins marks of one style into few elements, or into none if there are no marks.
fn paths(out: &mut impl Write, style: &str, marks: impl Iterator<Item = String>) -> io::Result<()> {
    let mut marks = marks.peekable();
    while marks.peek().is_some() {
        let data: String = marks.by_ref().take(MARKS_PER_PATH).collect();
        writeln!(out, r#"<path {style} d="{data}"/>"#)?;
    }
    Ok(())
}
