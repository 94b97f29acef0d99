import assert from "node:assert/strict";
import { test } from "node:test";

import { AddressSecrets, Masker } from "../../src/secrets.ts";

const plain = new Masker();

test("an address loses its passwords and tokens, and keeps the rest", () => {
  assert.equal(
    plain.address("https://ann:p@ss@a.example/x?token=t&pwd=p"),
    "https://ann:***@a.example/x?token=***&pwd=***",
  );
  for (const url of ["http://a.example:8080/@ann", "https://a.example/?to=b:c@d.example&passenger=2&code=SPRING"])
    assert.equal(plain.address(url), url);
  assert.equal(plain.request("/?q=tea&api_key=k#access_token=t"), "/?q=tea&api_key=***#access_token=***");
});

test("headers keep what tells which credential was sent", () => {
  for (const [name, value, shown] of [
    ["Cookie", "a=1; b=x=y; bare", "a=***; b=***; ***"],
    ["set-cookie", "a=1; Path=/", "a=***; Path=/"],
    ["Authorization", "Bearer abc", "Bearer ***"],
    ["authorization", "abc def", "***"],
    ["X-CSRFToken", "abc", "***"],
    ["X-Goog-Api-Key", "abc", "***"],
    ["Location", "/done?code=abc&state=1", "/done?code=***&state=1"],
    ["Access-Control-Allow-Credentials", "true", "true"],
    ["WWW-Authenticate", "Basic realm=x", "Basic realm=x"],
    [":authority", "a.example", "a.example"],
  ])
    assert.equal(plain.header(name, value), shown);
});

test("no kind of body shows a secret, even when it is cut short", () => {
  for (const body of [
    '{"user": {"newPassword" : "a\\"hush"}, "kept": 1}',
    '{"kept":1,"tokens_used":3,"accessToken":"hush',
    JSON.stringify({ variables: JSON.stringify({ password: 'x"hush', kept: 1 }) }),
    '{"password": {"old": "hush", "new": ["hush", {"again": "}hush"}]}, "kept": 1}',
    JSON.stringify({ variables: JSON.stringify({ token: { value: "hush" }, also: "kept" }) }),
    '{"also":"kept","credentials":{"user":"hush","word":"hush',
    "kept=1&user%5Bpassword%5D=hush",
    '--b\r\nContent-Disposition: form-data; name="password"\r\n\r\nhush\r\n--b\r\nContent-Disposition: form-data; name="a"\r\n\r\nkept\r\n--b--',
    '<input value="hush" type=password><meta name="csrf-token" content="hush"><input name=q value=kept>',
    "<wsse:Password Type='t'>hush</wsse:Password><name>kept</name>",
    "kept eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.hush",
  ]) {
    assert.doesNotMatch(plain.body(body), /hush/);
    assert.match(plain.body(body), /kept/);
  }
});

test("what only looks like a secret is left", () => {
  const body = '{"author":"Ann","code":"E42","key":"row1","max_tokens":5,"passed":3,"shipping":"air","token_type":"x"}';
  assert.equal(plain.body(body), body);
});

test("a tab's own password is masked wherever a link repeats it", () => {
  const passwords = new AddressSecrets(() => plain);
  passwords.learn("http://ann:open sesame@a.example/?token=t1");
  assert.equal(
    passwords.mask("[Top](/?token=t1#top) (/?token=t1) /?token=t12"),
    "[Top](/?token=***#top) (/?token=***) /?token=t12",
  );
  assert.equal(passwords.mask("http://ann:open%20sesame@a.example/next"), "http://ann:***@a.example/next");
  assert.equal(passwords.mask("postgres://user:example@db"), "postgres://user:example@db");
});

test("what was in a secret field is masked under any name and in any spelling, but only as a whole value", () => {
  const masker = new Masker();
  const password = 'hush "&ü/\\ 😀+1';
  for (const value of [password, "test", "password"]) masker.learnPassword(value);
  masker.learnCard("4000 0566 5566 5556");
  const json = JSON.stringify({ p: password });
  for (const spelled of [
    `${new URLSearchParams({ p: password })}`,
    `p=${encodeURIComponent(password)}`,
    `data=${encodeURIComponent(json)}`,
    `next=${encodeURIComponent(`/in?p=${encodeURIComponent(password)}`)}`,
    json,
    json.replace("ü", "\\u00fc").replace("/", "\\/"),
    JSON.stringify({ json }),
    `<p>${password.replace("&", "&amp;").replace('"', "&quot;")}</p>`,
    `--b\r\nContent-Disposition: form-data; name="p"\r\n\r\n${password}\r\n--b--`,
    `signing in with ${password}.`,
  ]) {
    for (const kind of ["address", "request", "body", "text"])
      assert.doesNotMatch(masker[kind](spelled), /hush/, spelled);
  }
  assert.equal(masker.body("n=4000+0566+5566+5556&m=4000056655665556"), "n=***5556&m=***5556");
  for (const kept of ["http://test/latest?q=testing&test=1", "see a.test and test.js"])
    assert.equal(masker.address(kept), kept);
  assert.equal(masker.body('{"password":"password"}'), '{"password":"***"}');
});

test("a password is masked in Base64 and in Latin-1, and a token that holds it is still masked whole", () => {
  const masker = new Masker();
  const password = "tülip?>>lantern";
  masker.learnPassword(password);
  for (const [encoding, form] of [
    ["utf8", "base64"],
    ["latin1", "base64"],
    ["utf8", "base64url"],
  ])
    for (const before of ["", "a", "a:", "ann:"]) {
      const encoded = Buffer.from(before + password, encoding).toString(form);
      for (const masked of [
        masker.body(`{"d":"${encoded}"}`),
        masker.request(`http://a.test/?d=${encodeURIComponent(encoded)}`),
      ])
        assert.match(masked, /[="]\w{0,6}\*\*\*\w?(=|%3D)*("\})?$/, `${encoding} ${form} ${before}`);
    }
  assert.equal(masker.body(`d=${escape(password)}`), "d=***");
  const token = ['{"alg":"none"}', `{"d":"${password}"}`, "signature"].map((part) =>
    Buffer.from(part).toString("base64url"),
  );
  assert.equal(masker.text(`got ${token.join(".")}`), "got ***");
  assert.equal(masker.body(`d=${btoa("another text")}`), `d=${btoa("another text")}`);
});

test("a code from a row of boxes is masked however it is sent, and its digits stay in other values", () => {
  const masker = new Masker();
  masker.learnPassword("918273");
  const digits = [..."918273"];
  const named = Object.fromEntries(digits.map((digit, at) => [`d${at}`, digit]));
  for (const sent of [
    "c=918-273",
    `${new URLSearchParams(named)}`,
    digits.map((digit) => `c%5B%5D=${digit}`).join("&"),
    JSON.stringify(named),
    JSON.stringify({ c: digits }),
    JSON.stringify({ c: digits.map(Number) }),
    JSON.stringify({ json: JSON.stringify(named) }),
    `{${digits.map((digit) => `d: '${digit}'`).join(", ")}}`,
    digits.map((digit) => `--b\r\nContent-Disposition: form-data; name="c"\r\n\r\n${digit}\r\n`).join(""),
  ])
    assert.doesNotMatch(masker.body(sent), /[9873]/, sent);
  for (const kept of ["page=9&size=1&id=8", "[9,1,8,2,7,4]", "id=9182730"]) assert.equal(masker.body(kept), kept);
});

test("a password of one or two characters is masked as a whole value", () => {
  const masker = new Masker();
  for (const value of ["q", "7!"]) masker.learnPassword(value);
  assert.equal(masker.request("http://a.test/in?q=quick&p=q&r=7%21"), "http://a.test/in?q=quick&p=***&r=***");
  assert.equal(masker.body('{"q":"q","n":17}'), '{"q":"***","n":17}');
});

test("the console loses its tokens, and keeps what it says about them", () => {
  for (const message of [
    "signed in {user: 'ann', access_token: 'hush'}",
    'signed in {"auth":{"id":"hush"}}',
    "Authorization: Bearer hush0123456789abcdef",
    "the token is hush0123456789abcdef",
    "api_key=hushed",
    "GET https://a.example/?access_token=hush failed",
  ])
    assert.doesNotMatch(plain.text(message), /hush/, message);
  for (const message of [
    "SyntaxError: Unexpected token '<', \"<!doctype\" is not valid JSON",
    "Invalid token: expired",
    "token refresh failed at auth https://a.example/v2/app.js:1:20",
    '{"token":null,"password":false,"user":"ann"}',
  ])
    assert.equal(plain.text(message), message);
});
