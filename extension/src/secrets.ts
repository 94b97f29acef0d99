// Masks secrets in URLs, headers and bodies. A secret is known by the name that it goes under, or by the
// shape of a signed token. The text around it stays as it is, so a body that was cut short can be masked too.

export const MASK = "***";

const PASSWORD = /pass(word|wd|phrase|code)|(^|_)(pass|pwd|pw)(_|$)/;
const SECRET =
  /secret|token(?!s|_type|_count)|credential|cookie|authori[sz]ation(?!_(url|endpoint))|signature|csrf|xsrf|assertion|(api|access|private|secret|signing|subscription|auth)_?key|session_?(id|key)|sessid|card_?(number|code)|code_verifier|saml_?response|(^|_)(auth|sig|jwt|otp|totp|pin|cvv|cvc|sid|ssn)(_|$)|(^|_)session$/;
/** In a URL or a form, these too are nearly always keys. */
const SECRET_PARAMETER = /^(key|code)$/;
const SIGNED_TOKEN = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;

function wordsOf(name: string) {
  return name
    .replace(/%[0-9a-f]{2}/gi, "_")
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[^a-z0-9]+/gi, "_")
    .toLowerCase();
}

function isSecret(name: string) {
  return PASSWORD.test(wordsOf(name)) || SECRET.test(wordsOf(name));
}

function maskParameters(text: string, hidden: (name: string) => boolean) {
  return text.replace(/(^|[?&#])([\w.%[\]-]{1,100})=([^&#\s"'<>]+)/g, (whole, before, name) =>
    hidden(name) ? `${before}${name}=${MASK}` : whole,
  );
}

/** Masks the passwords in a URL, or in the URLs of a text, and leaves all else usable. */
export function maskUrl(url: string) {
  const masked = url.replace(/(:\/\/[^\s/?#:]{0,300}):[^\s/?#]{1,1000}@/g, `$1:${MASK}@`);
  return maskParameters(masked, (name) => PASSWORD.test(wordsOf(name)));
}

/** Masks every secret in a URL or a form's data. */
export function maskQuery(text: string) {
  const hidden = (name: string) => isSecret(name) || SECRET_PARAMETER.test(name);
  return maskParameters(maskUrl(text), hidden).replace(SIGNED_TOKEN, MASK);
}

/** Cookies keep their names, and a credential its scheme, as those tell what was sent. */
export function maskHeader(name: string, value: string) {
  if (/^cookie$/i.test(name)) return value.replace(/(^|; ?)([^=;]*=)?[^;]+/g, `$1$2${MASK}`);
  if (/^set-cookie$/i.test(name)) return value.replace(/^([^=;\n]*=)?[^;\n]*/gm, `$1${MASK}`);
  if (/authorization$/i.test(name)) return `${/^(Basic|Bearer|Digest|Negotiate) /i.exec(value)?.[0] ?? ""}${MASK}`;
  const hidden = !/^access-control-/i.test(name) && (isSecret(name) || /^x-.*-key$/i.test(name));
  return hidden ? MASK : maskQuery(value);
}

/** Masks JSON, form data, multipart data, XML and the fields of HTML. */
export function maskBody(body: string) {
  const rest = (whole: string, before: string, name: string): string => (isSecret(name) ? before + MASK : whole);
  const masked = body
    .replace(
      /("([\w.$[\] -]{1,100})"\s{0,20}:\s{0,20})("(?:[^"\\]|\\.)*"?|-?\d[\d.]*|\[[^[\]{}]*\])/g,
      (whole, before, name) => (isSecret(name) ? `${before}"${MASK}"` : whole),
    )
    // JSON inside a string of JSON.
    .replace(/(\\"([\w.-]{1,100})\\"\s{0,20}:\s{0,20}\\")(?:[^"\\]|\\\\\\"|\\[^"])*/g, rest)
    .replace(/(; name="([^"\r\n]{1,100})"\r\n(?:[^\r\n]{1,200}\r\n){0,5}\r\n)(?:(?!\r\n--)[^])*/g, rest)
    .replace(/(<([\w:.-]{1,100})(?: [^<>]{0,300})?>)[^<]+/g, rest)
    .replace(/<(?:input|meta)\b[^<>]*/gi, (tag) => {
      const names = [...tag.matchAll(/\b(?:name|type|id)=["']?([^\s"']+)/gi)];
      if (!names.some(([, name = ""]) => isSecret(name))) return tag;
      return tag.replace(/\b(value|content)=("[^"]*"?|'[^']*'?|\S+)/gi, `$1="${MASK}"`);
    });
  return maskQuery(masked);
}

/** The passwords of the URLs that one tab has shown. A page's links inherit them, so they can turn up in any text. */
export class UrlPasswords {
  #known: Set<string> = new Set();

  learn(url: string | undefined) {
    if (!url?.includes("@") || !URL.canParse(url) || this.#known.size >= 100) return;
    const { password } = new URL(url);
    if (password) this.#known.add(password);
  }

  mask(text: string) {
    return [...this.#known].reduce((masked, password) => masked.replaceAll(`:${password}@`, `:${MASK}@`), text);
  }
}
