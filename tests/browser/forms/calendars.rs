//! Dates that only a calendar can set.

use serde_json::json;

use super::assert_fails;
use crate::rig::{Mode, visit};

/// As jQuery UI has it: a day is only a number, in a cell that names its month. The arrow shows after the days.
const CALENDAR: &str = r#"
    <input aria-label=Day id=day readonly onclick="draw(11); setTimeout(() => arrow.hidden = false, 100)">
    <div style="position: absolute">
      <a id=arrow class=prev hidden onclick="draw(shown - 1)">Back</a>
      <table><tr id=days></table>
    </div>
    <script>
      function draw(month) {
        window.shown = month;
        const cell = (_, at) => `<td data-year=2031 data-month=${month}><a href=#>${at + 1}</a>`;
        days.innerHTML = Array.from({length: 28}, cell).join('');
      }
      days.onclick = ({target}) => (day.value = `${shown + 1}/${target.textContent}/2031`, days.innerHTML = '', false);
    </script>"#;

#[tokio::test]
async fn a_day_is_picked_by_its_number_in_an_earlier_month() {
    let (tab, _web) = visit(Mode::Headless, "stage.html").await;
    tab.js(&format!("show({})", json!(CALENDAR))).await;
    let set = |day| tab.call("form_input", json!({"ref": "Day", "value": day}));
    set("2031-10-09").await.assert_ok();
    assert_fails(&set("2032-01-09").await, "does not offer 2032-01-09");
    assert_eq!(tab.js("day.value").await, "10/9/2031");
}
