import assert from "node:assert/strict";
import { test } from "node:test";

import { placesOfPhrase } from "../../src/page/targets/syntax.ts";
import { mentionOf } from "../../src/page/view/mention.ts";

test("a row is not named by a part of a longer name", () => {
  for (const [text, phrase, count] of [
    ["ann@x.com.au", "ann@x.com", 0],
    ["j.smith@x.com", "smith@x.com", 0],
    ["report.pdf.bak", "report.pdf", 0],
    ["main-old non-main main-2", "main", 0],
    ["ann-marie", "ann", 0],
    ["write to ann@x.com. or (ann@x.com)", "ann@x.com", 2],
    ["report.pdf", "report", 1],
    ["docs/report.pdf", "report.pdf", 1],
    ["ord-1042", "1042", 1],
    ["ann - owner", "ann", 1],
  ])
    assert.equal(placesOfPhrase(text, phrase).length, count, `${phrase} in ${text}`);
});

test("a wait is not ended by the end of another word, or by a part of another number", () => {
  for (const [text, words, mention] of [
    ["Unpaid", "Paid", "within"],
    ["INACTIVE", "active", "within"],
    ["10 results", "0 results", undefined],
    ["1,500 rows", "500 rows", undefined],
    ["Step 10", "Step 1", undefined],
    ["Unpaid, then paid", "PAID", "whole"],
    ["Successfully saved", "success", "whole"],
    ["StatusPaid", "paid", "whole"],
    ["Total (net): $12.00", "(net): $12", "whole"],
    ["已保存成功", "保存", "whole"],
    ["a-b", "a.b", undefined],
  ])
    assert.equal(mentionOf(text, words), mention, `${words} in ${text}`);
});

test("a wait is not ended by words that their line denies", () => {
  for (const [text, words, mention] of [
    ["Not saved", "Saved", "denied"],
    ["The order has not yet been sent", "sent", "denied"],
    ["It couldn’t be saved", "saved", "denied"],
    ["Cannot connect", "connect", "denied"],
    ["Not paid, so unpaid", "paid", "denied"],
    ["Not saved", "not saved", "whole"],
    ["Not saved\nSaved", "Saved", "whole"],
    ["And Or Not\nAdd rule", "Add rule", "whole"],
    ["Knot saved", "saved", "whole"],
    ["Yes No Cancel", "Cancel", "whole"],
    ["Total\n12", "Total 12", "whole"],
  ])
    assert.equal(mentionOf(text, words), mention, `${words} in ${text}`);
});
