//! Each test writes a small PDF of its own. `/H` is Helvetica.

use super::document::pages;

fn stream(keys: &str, body: &str) -> String {
    let length = body.len();
    format!("<<{keys}/Length {length}>>stream\n{body}\nendstream")
}

#[derive(Default)]
struct File<'a> {
    content: &'a str,
    /// More entries of the page, its fonts, the catalog and the trailer.
    page: &'a str,
    fonts: &'a str,
    catalog: &'a str,
    trailer: &'a str,
    /// Objects from number 5 on.
    objects: &'a [String],
}

impl File<'_> {
    fn read(&self) -> Result<String, &'static str> {
        let Self {
            page,
            fonts,
            catalog,
            trailer,
            ..
        } = self;
        let first = [
            format!("<</Type/Catalog/Pages 2 0 R{catalog}>>"),
            "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 600 800]>>".to_owned(),
            format!(
                "<</Type/Page/Parent 2 0 R/Contents 4 0 R{page}\
                 /Resources<</Font<</H<</Subtype/Type1/BaseFont/Helvetica>>{fonts}>>>>>>"
            ),
            stream("", self.content),
        ];
        let (mut file, mut places) = ("%PDF-1.7\n".to_owned(), String::new());
        for (object, number) in first.iter().chain(self.objects).zip(1..) {
            places += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        let (size, start) = (5 + self.objects.len(), file.len());
        file += &format!(
            "xref\n0 {size}\n0000000000 65535 f \n{places}\
             trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{start}\n%%EOF"
        );
        let (text, gap) = pages(file.into())?.remove(0);
        let gap = gap.map(|gap| format!("\n[{gap}]")).unwrap_or_default();
        Ok(format!("{text}{gap}").trim_start().to_owned())
    }
}

fn text_of(content: &str) -> String {
    let file = File {
        content,
        ..File::default()
    };
    file.read().unwrap()
}

/// Draws lines one below the other.
fn column(x: u32, y: u32, lines: &[&str]) -> String {
    let lines = String::from_iter(lines.iter().map(|line| format!("({line}) Tj T* ")));
    format!("BT /H 10 Tf 14 TL {x} {y} Td {lines}ET ")
}

/// A font `/C` that is not embedded, of one of Adobe's collections.
fn standard_font(encoding: &str, collection: &str) -> String {
    format!(
        "/C<</Subtype/Type0/BaseFont/Any/Encoding/{encoding}/DescendantFonts[<</Subtype/CIDFontType0\
         /BaseFont/Any/CIDSystemInfo<</Registry(Adobe)/Ordering({collection})/Supplement 2>>\
         /FontDescriptor<</FontName/Any/Flags 6>>>>]>>"
    )
}

#[test]
fn every_operator_that_shows_text_is_read_and_gaps_are_spaces() {
    let content = "BT /H 10 Tf 14 TL 50 700 Td (Ferry) Tj (-18.40) ' 1 0 (Tram pass) \" \
        T* [(Ca) 20 (ble) -280 (car)] TJ T* 3 Tc (WIDE) Tj 0 Tc T* [(1) -280 (2) -280 (3) -280 (4)] TJ \
        T* ($7) Tj 4 Ts (50) Tj 0 Ts T* [(caf\\302) 440 (e \\256nal)] TJ ET";
    assert_eq!(
        text_of(content),
        "Ferry\n-18.40\nTram pass\nCable car\nWIDE\n1 2 3 4\n$7 50\ncafé final"
    );
}

#[test]
fn running_text_reads_down_its_columns_and_a_table_across_its_rows() {
    let left = [
        "The tide came in over the cause-",
        "way an hour before it was due, and",
    ];
    let right = [
        "nobody on the island could leave",
        "until the next morning had come.",
    ];
    let footer = column(180, 30, &["The Harbour Gazette, spring issue, page 4"]);
    assert_eq!(
        text_of(&(footer + &column(50, 700, &left) + &column(300, 700, &right))),
        "The tide came in over the causeway\nan hour before it was due, and\n\
         nobody on the island could leave\nuntil the next morning had come.\n\
         The Harbour Gazette, spring issue, page 4"
    );
    let tides = (0..3)
        .map(|nth| column(50, 760 - 20 * nth, &["High"]) + &column(150, 760 - 20 * nth, &["4 m"]));
    let below_table =
        text_of(&(String::from_iter(tides) + &column(50, 700, &left) + &column(300, 700, &right)));
    assert!(
        below_table.ends_with(&format!("due, and\n{}", right.join("\n"))),
        "{below_table}"
    );
    let items = [
        "Mooring for the winter months",
        "Diesel from the pump on the quay",
    ];
    let table = [
        column(400, 700, &["310.00", "64.25"]),
        column(50, 700, &["3 May", "9 May"]),
        column(120, 700, &items),
    ];
    assert_eq!(
        text_of(&table.concat()),
        format!("3 May\t{}\t310.00\n9 May\t{}\t64.25", items[0], items[1])
    );
}

#[test]
fn turned_text_reads_as_upright_text_does() {
    let upright = column(50, 500, &["North gate", "South gate"]);
    for page in ["/Rotate 90", "/Rotate 180", "/Rotate 270"] {
        let file = File {
            content: &upright,
            page,
            ..File::default()
        };
        assert_eq!(file.read().unwrap(), "North gate\nSouth gate", "{page}");
    }
    let sideways = format!("0 1 -1 0 600 0 cm {upright}");
    assert_eq!(text_of(&sideways), "North gate\nSouth gate");
}

#[test]
fn text_drawn_twice_comes_once_and_text_off_the_page_not_at_all() {
    let bold = "BT /H 10 Tf 50 700 Td (Hall 11) Tj 0.3 0 Td (Hall 11) Tj 0 900 Td (draft) Tj ET";
    assert_eq!(text_of(bold), "Hall 11");
}

#[test]
fn chinese_and_japanese_need_no_map_in_the_file() {
    for (encoding, collection, shown, text) in [
        ("GBK-EUC-H", "GB1", "<b8dbbfda> Tj", "港口"),
        ("UniJIS-UCS2-V", "Japan1", "<6e2f306e753a> Tj", "港の町"),
        (
            "UniJIS-UCS2-H",
            "Japan1",
            "<6e2f> ' <306e> ' <753a> '",
            "港の町",
        ),
        ("Identity-H", "Japan1", "<034b034d> Tj", "あい"),
    ] {
        let file = File {
            content: &format!("BT /C 10 Tf 10 TL 50 700 Td {shown} ET"),
            fonts: &standard_font(encoding, collection),
            ..File::default()
        };
        assert_eq!(file.read().unwrap(), text);
    }
}

#[test]
fn arabic_comes_in_reading_order_with_its_figures_intact() {
    // As they stand from left to right: a meem, the ligature of lam and alef, and an initial seen.
    let map = "1 begincodespacerange <00> <ff> endcodespacerange \
        3 beginbfchar <61> <fee1> <62> <fefc> <63> <feb3> endbfchar";
    let file = File {
        content: "BT /H 10 Tf 50 700 Td (12.50 ) Tj /A 10 Tf (abc) Tj ET",
        fonts: "/A<</Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R>>",
        objects: &[stream("", map)],
        ..File::default()
    };
    assert_eq!(file.read().unwrap(), "سلام 12.50");
}

#[test]
fn a_filled_field_stands_beside_its_label() {
    let field = |row: u32, keys: &str| {
        let bottom = 696 - 14 * row;
        format!(
            "<</Subtype/Widget/Rect[120 {bottom} 300 {}]{keys}>>",
            bottom + 13
        )
    };
    let fields = [
        field(0, "/FT/Tx/V(1250.5)/AP<</N 5 0 R>>"),
        field(1, "/Parent<</FT/Tx/V<feff005a006f00eb>>>"),
        field(2, "/FT/Btn/AS/Yes"),
        field(3, "/FT/Ch/V(n)/Opt[[(s)(South)][(n)(North)]]"),
        field(4, "/FT/Tx/Ff 8192/V(4711)"),
        field(4, "/FT/Tx/F 2/V(hidden)"),
    ];
    let drawing = stream(
        "/Subtype/Form/BBox[0 0 180 13]",
        "BT /H 10 Tf 2 4 Td ($1,250.50) Tj ET",
    );
    let mut file = File {
        content: &column(50, 700, &["Fee", "Name", "Paid", "Pier", "PIN"]),
        page: &format!("/Annots[{}]", fields.concat()),
        objects: &[drawing],
        ..File::default()
    };
    let rest = "Name\tZoë\nPaid\t[x]\nPier\tNorth\nPIN";
    assert_eq!(file.read().unwrap(), format!("Fee\t$1,250.50\n{rest}"));
    file.catalog = "/AcroForm<</NeedAppearances true>>";
    assert_eq!(file.read().unwrap(), format!("Fee\t1250.5\n{rest}"));
}

#[test]
fn what_cannot_be_read_is_named() {
    let picture =
        |size| format!("q {size} 0 0 {size} 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID a EI Q ");
    let stamp = column(50, 20, &["Received"]);
    assert!(text_of(&(picture(600) + &stamp)).starts_with("Received\n[This page is a scan"));
    assert_eq!(text_of(&(picture(40) + &stamp)), "Received");
    assert!(text_of("9 9 50 50 re f").starts_with("[This page has only pictures or shapes"));
    assert_eq!(text_of(""), "");

    let nameless = File {
        content: "BT /H 10 Tf 50 700 Td (Total ) Tj /C 10 Tf <01230124> Tj ET",
        fonts: &standard_font("Identity-H", "Identity"),
        ..File::default()
    };
    let text = nameless.read().unwrap();
    assert!(
        text.starts_with("Total ��\n[This page has text that cannot be decoded"),
        "{text}"
    );

    let key = "ab".repeat(32);
    let locked = File {
        trailer: &format!(
            "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>"
        ),
        ..File::default()
    };
    assert!(locked.read().unwrap_err().contains("needs a password"));
    assert!(pages(b"<html>".into()).unwrap_err().contains("damaged"));
}

#[test]
fn an_empty_cell_keeps_the_others_under_their_headers() {
    let expected = "Item\tOut\tIn\tLeft\nRent\t950\t\t250\nPay\t\t3100\t3350\n\t950\t3100";
    // The figures stand to the right of their headers, as they do when only they are aligned right.
    let row = |y, cells: [&str; 4], shift: u32| {
        let cells = cells.into_iter().zip([50_u32, 150, 250, 350]);
        String::from_iter(cells.map(|(cell, x)| column(x + shift, y, &[cell])))
    };
    for shift in [0, 40] {
        let table = [
            row(700, ["Item", "Out", "In", "Left"], 0),
            row(680, ["Rent", "950", "", "250"], shift),
            row(660, ["Pay", "", "3100", "3350"], shift),
            row(640, ["", "950", "3100", ""], shift),
        ];
        assert_eq!(text_of(&table.concat()), expected);
    }
    let typed = File {
        content: "BT /T 10 Tf 14 TL 50 700 Td (Item   Out     In   Left) Tj \
            (Rent   950           250) ' (Pay          3100   3350) ' (       950   3100) ' ET",
        fonts: "/T<</Subtype/Type1/BaseFont/Courier>>",
        ..File::default()
    };
    assert_eq!(typed.read().unwrap(), expected);
}

/// Draws a row cell by cell. `share` is how much of the room that a cell leaves lies above it.
fn wrapping_row(top: u32, share: f32, cells: [&[&str]; 4]) -> String {
    let most = cells.iter().map(|lines| lines.len()).max().unwrap();
    let cell = |(lines, x): (&[&str], u32)| {
        let room = 14.0 * (most - lines.len()) as f32;
        column(x, top - (room * share) as u32, lines)
    };
    cells
        .into_iter()
        .zip([50, 150, 300, 400])
        .map(cell)
        .collect()
}

#[test]
fn a_row_whose_cells_wrap_is_one_line_however_they_are_aligned() {
    for share in [0.0, 0.5, 1.0] {
        let long = [
            "Rope, blue",
            "and white, by",
            "the metre, cut",
            "to any length",
            "on the",
            "quay",
        ];
        let page = [
            column(
                50,
                720,
                &["Orders of the week, as the harbour master took them"],
            ),
            wrapping_row(700, share, [&["No."], &["Item"], &["Out"], &["In"]]),
            wrapping_row(
                680,
                share,
                [&["17"], &["Winter moor-", "ing, east"], &["310"], &[]],
            ),
            wrapping_row(645, share, [&["18", "(late)"], &long, &[], &["64"]]),
            wrapping_row(
                555,
                share,
                [
                    &["19", "a"],
                    &["Saint-", "Malo"],
                    &["Not", "yet"],
                    &["On", "account"],
                ],
            ),
            wrapping_row(520, share, [&["20"], &["Diesel"], &["12"], &["9"]]),
            column(
                50,
                500,
                &["Prices are in euros, and include all harbour dues."],
            ),
        ];
        assert_eq!(
            text_of(&page.concat()),
            format!(
                "Orders of the week, as the harbour master took them\nNo.\tItem\tOut\tIn\n\
                 17\tWinter mooring, east\t310\n18 (late)\t{}\t\t64\n\
                 19 a\tSaint-Malo\tNot yet\tOn account\n20\tDiesel\t12\t9\n\
                 Prices are in euros, and include all harbour dues.",
                long.join(" ")
            ),
            "{share}"
        );
    }
}

#[test]
fn labels_that_are_drawn_before_their_values_are_no_row_that_wraps() {
    let labels = column(50, 700, &["Name", "Boat", "Pier"]);
    let filled = |y, values: &[&str]| text_of(&(labels.clone() + &column(150, y, values)));
    assert_eq!(filled(700, &["Ada", "Tern"]), "Name\tAda\nBoat\tTern\nPier");
    assert_eq!(filled(686, &["Tern"]), "Name\nBoat\tTern\nPier");
}
