//! The ratios as bars on a logarithmic scale, in SVG.

use crate::report::times;

const WIDTH: usize = 860;
/// Where the bars start: at 1x.
const AXIS: f64 = 440.0;
const DECADE: f64 = 120.0;
const TOP: usize = 60;
const ROW: usize = 20;

pub fn draw(ratios: &[(String, f64)]) -> String {
    let bottom = TOP + ratios.len() * ROW;
    let mut shapes = vec![
        format!(r#"<rect width="{WIDTH}" height="{}" fill="white"/>"#, bottom + ROW),
        text(
            WIDTH as f64 / 2.0,
            24,
            "middle",
            "How many times better than Camel (rates are per CPU-second)",
        ),
    ];
    for decade in 0..=3 {
        let x = AXIS + DECADE * f64::from(decade);
        shapes.push(format!(r##"<path d="M{x} {TOP}V{bottom}" stroke="#ddd"/>"##));
        shapes.push(text(x, TOP - 8, "middle", &format!("{}x", 10u32.pow(decade as u32))));
    }
    for (row, (title, ratio)) in ratios.iter().enumerate() {
        let (y, length) = (TOP + row * ROW, DECADE * ratio.log10().max(0.0));
        let colour = if *ratio < 1.0 { "#b3402e" } else { "#2f6f9f" };
        shapes.extend([
            text(AXIS - 8.0, y + 14, "end", &title.replace('`', "")),
            format!(
                r#"<path d="M{AXIS} {}h{:.0}" stroke="{colour}" stroke-width="14"/>"#,
                y + 10,
                length.max(2.0)
            ),
            text(AXIS + length + 6.0, y + 14, "start", &times(*ratio)),
        ]);
    }
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}" font-family="sans-serif" font-size="13">
{}
</svg>
"#,
        bottom + ROW,
        shapes.join("\n")
    )
}

fn text(x: f64, y: usize, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}
