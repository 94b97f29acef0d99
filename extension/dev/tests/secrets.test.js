import assert from "node:assert/strict";
import { test } from "node:test";

import { UrlPasswords, maskBody, maskHeader, maskQuery, maskUrl } from "../../src/secrets.ts";

test("a URL loses its passwords and stays usable", () => {
  assert.equal(maskUrl("https://ann:p@ss@a.example/x?token=t&pwd=p"), "https://ann:***@a.example/x?token=t&pwd=***");
  for (const url of ["http://a.example:8080/@ann", "https://a.example/?to=b:c@d.example&passenger=2"])
    assert.equal(maskUrl(url), url);
  assert.equal(maskQuery("/?q=tea&api_key=k#access_token=t"), "/?q=tea&api_key=***#access_token=***");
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
    assert.equal(maskHeader(name, value), shown);
});

test("no kind of body shows a secret, even when it is cut short", () => {
  for (const body of [
    '{"user": {"newPassword" : "a\\"hush"}, "kept": 1}',
    '{"kept":1,"tokens_used":3,"accessToken":"hush',
    JSON.stringify({ variables: JSON.stringify({ password: 'x"hush', kept: 1 }) }),
    "kept=1&user%5Bpassword%5D=hush",
    '--b\r\nContent-Disposition: form-data; name="password"\r\n\r\nhush\r\n--b\r\nContent-Disposition: form-data; name="a"\r\n\r\nkept\r\n--b--',
    '<input value="hush" type=password><meta name="csrf-token" content="hush"><input name=q value=kept>',
    "<wsse:Password Type='t'>hush</wsse:Password><name>kept</name>",
    "kept eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.hush",
  ]) {
    assert.doesNotMatch(maskBody(body), /hush/);
    assert.match(maskBody(body), /kept/);
  }
});

test("what only looks like a secret is left", () => {
  const body = '{"author":"Ann","code":"E42","key":"row1","max_tokens":5,"passed":3,"shipping":"air","token_type":"x"}';
  assert.equal(maskBody(body), body);
});

test("a tab's own password is masked wherever a link repeats it", () => {
  const passwords = new UrlPasswords();
  passwords.learn("http://ann:open sesame@a.example/");
  assert.equal(passwords.mask("http://ann:open%20sesame@a.example/next"), "http://ann:***@a.example/next");
  assert.equal(passwords.mask("postgres://user:example@db"), "postgres://user:example@db");
});
