// The one masker, for addresses, headers, bodies and the console. A secret is known by the name that it goes under, by
// the shape of a signed token, or by having been in a secret field of one of the session's tabs. The text around it
// stays as it is, so a body that was cut short can be masked too.

export const MASK = "***";

const PASSWORD = /pass(word|wd|phrase|code)|(^|_)(pass|pwd|pw)(_|$)/;
const SECRET =
  /secret|token(?!s|_type|_count)|credential|cookie|authori[sz]ation(?!_(url|endpoint))|signature|csrf|xsrf|assertion|(api|access|private|secret|signing|subscription|auth)_?key|session_?(id|key)|sessid|card_?(number|code)|code_verifier|one_?time_?code|saml_?response|(^|_)(auth|sig|jwt|otp|totp|pin|cvv|cvc|sid|ssn)(_|$)|(^|_)session$/;
/** In a request these too are nearly always keys. In a tab's address a short one is more often a coupon or a record's. */
const SECRET_PARAMETER = /^(key|code)$/;
const SHORTEST_TOKEN = 16;
const SIGNED_TOKEN = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;
const PARAMETER = /(^|[?&#])([\w.%[\]-]{1,100})=([^&#\s"'<>]+)/g;
/** A name in JSON, in JSON inside a string of JSON, or in an object as a console writes it. */
const KEY = /(\\?["'])([\w.$[\] -]{1,100})\1\s{0,20}(?::|=>)\s{0,20}|[{,]\s{0,100}([\w$]{1,100}):\s{0,20}/g;
/** One piece of a value: a string, a bracket, or a number. */
const PIECE = /"(?:[^"\\]|\\[^])*"?|'(?:[^'\\]|\\[^])*'?|[[\]{}]|(?<![\w$])-?\d[\d.]*/g;
const ESCAPED_PIECE = /\\"(?:[^"\\]|\\\\\\"|\\[^"])*(?:\\")?|[[\]{}]|(?<![\w$])-?\d[\d.]*/g;
const WORD_AFTER_NAME = /(?<=(?<![\w-])([\w-]{2,100})( ?[:=] ?| is | ))[\w.~+/-]{6,}=*/g;
const MOST_LEARNED = 200;
/** A shorter one would match ordinary words, and a longer one is no password. */
const isDistinctInBase64 = ({ length }: string) => length >= 5 && length <= 1000;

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

function isSecretInAddress(name: string, value: string) {
  return isSecret(name) || (SECRET_PARAMETER.test(name) && value.length >= SHORTEST_TOKEN);
}

function isSecretInRequest(name: string) {
  return isSecret(name) || SECRET_PARAMETER.test(name);
}

function maskUrls(text: string, isHidden: (name: string, value: string) => boolean) {
  return text
    .replace(/(:\/\/[^\s/?#:]{0,300}):[^\s/?#]{1,1000}@/g, `$1:${MASK}@`)
    .replace(PARAMETER, (whole, before, name, value) => (isHidden(name, value) ? `${before}${name}=${MASK}` : whole))
    .replace(SIGNED_TOKEN, MASK);
}

/** Masks every string and number under a secret's name, however deep. The names inside stay, as they tell its shape. */
function maskValues(text: string) {
  const keys = new RegExp(KEY);
  let [masked, copied] = ["", 0];
  for (let key; (key = keys.exec(text));) {
    const isEscaped = key[1]?.startsWith("\\");
    const start = keys.lastIndex;
    if (!isSecret(key[2] ?? key[3] ?? "") || !/^(\\?"|['[{]|-?\d)/.test(text.slice(start, start + 2))) continue;
    const pieces = Object.assign(new RegExp(isEscaped ? ESCAPED_PIECE : PIECE), { lastIndex: start });
    let depth = 0;
    for (let piece; (piece = pieces.exec(text));) {
      keys.lastIndex = pieces.lastIndex;
      if (/^[[\]{}]/.test(piece[0])) depth += /[[{]/.test(piece[0]) ? 1 : -1;
      else if (!depth || !/^\s*:/.test(text.slice(pieces.lastIndex, pieces.lastIndex + 20))) {
        masked += text.slice(copied, piece.index) + (isEscaped ? `\\"${MASK}\\"` : `"${MASK}"`);
        copied = pieces.lastIndex;
      }
      if (depth <= 0) break;
    }
  }
  return masked + text.slice(copied);
}

function maskMarkup(body: string) {
  const rest = (whole: string, before: string, name: string): string => (isSecret(name) ? before + MASK : whole);
  return body
    .replace(/(; name="([^"\r\n]{1,100})"\r\n(?:[^\r\n]{1,200}\r\n){0,5}\r\n)(?:(?!\r\n--)[^])*/g, rest)
    .replace(/(<([\w:.-]{1,100})(?: [^<>]{0,300})?>)[^<]+/g, rest)
    .replace(/<(?:input|meta)\b[^<>]*/gi, (tag) => {
      const names = [...tag.matchAll(/\b(?:name|type|id)=["']?([^\s"']+)/gi)];
      if (!names.some(([, name = ""]) => isSecret(name))) return tag;
      return tag.replace(/\b(value|content)=("[^"]*"?|'[^']*'?|\S+)/gi, `$1="${MASK}"`);
    });
}

/** In a sentence, the word after "token" is as likely "expired", so only one that looks made up by a machine is masked. */
function maskSentences(text: string) {
  return text.replace(WORD_AFTER_NAME, (value, name: string, gap: string) => {
    const isMadeUp = value.length >= SHORTEST_TOKEN && /\d|[a-z][A-Z].*[a-z][A-Z]/.test(value) && !/\/.*\./.test(value);
    return (isMadeUp || gap === "=") && (isSecret(name) || /^(bearer|basic)$/i.test(name)) ? MASK : value;
  });
}

/** Matches one character as it is, and as a form, an address, JSON or HTML spells it, also twice over. */
function spellingsOf(character: string) {
  if (/[a-z0-9]/i.test(character)) return character;
  const hex = (code: number, digits: number) =>
    code
      .toString(16)
      .padStart(digits, "0")
      .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const units = character.split("").map((unit) => unit.charCodeAt(0));
  const spellings = [
    units.map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`).join(""),
    [...new TextEncoder().encode(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(""),
    units.map((unit) => `\\\\{1,2}u${hex(unit, 4)}`).join(""),
    // As `escape` writes it, and a form of a page in Latin-1.
    ...(character > "\x7f"
      ? [units.map((unit) => `%(?:25)?${unit < 256 ? hex(unit, 2) : `u${hex(unit, 4)}`}`).join("")]
      : []),
    ...(/["'&<>]/.test(character) ? ["&#?\\w{2,6};"] : []),
    ...(character === " " ? ["\\+"] : []),
  ];
  return `${/["\\/]/.test(character) ? "(?:\\\\|%5C){0,3}" : ""}(?:${spellings.join("|")})`;
}

/** Matches what lies between two values of a form, of JSON or of multipart data. A row of boxes sends a code so. */
const NEXT_VALUE = String.raw`(?:[ +-]|%20|&[\w.%[\]-]{1,100}=|(?:\\?["'])?, ?(?:\\?["']?[\w-]{1,100}\\?["']?: ?)?(?:\\?["'])?|\r\n--[^]{1,300}?\r\n\r\n)`;

function spellingsOfPassword(value: string) {
  return [...value].map(spellingsOf).join(/^[a-z0-9]{3,12}$/i.test(value) ? `${NEXT_VALUE}?` : "");
}

/**
 * Matches a value in Base64, alone or inside a longer text such as `name:password`. It may start at any of a group's
 * three bytes, and the characters at its ends are left out, as they depend on its neighbours.
 */
function spellingsInBase64(value: string) {
  const utf8 = String.fromCharCode(...new TextEncoder().encode(value));
  const encodings = new Set(/[\u0100-\uffff]/.test(value) ? [utf8] : [utf8, value]);
  const own = (bytes: string, before: number) =>
    btoa("\0".repeat(before) + bytes).slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3));
  return [...encodings]
    .flatMap((bytes) => [0, 1, 2].map((before) => own(bytes, before)))
    .join("|")
    .replace(/[+/]/g, (sign) => `(?:${spellingsOf(sign)}|${sign === "+" ? "-" : "_"})`);
}

/** Matches a value where it is not a part of a longer word, nor the name of another value. */
function wholeValue(pattern: string) {
  const before = "(?:(?<![\\w.-])|(?<=%[0-9a-fA-F]{2}|\\\\[nt]|\\\\u00[0-9a-fA-F]{2}))";
  return new RegExp(`${before}(?:${pattern})(?![\\w-]|\\.\\w|=[\\w%]|\\\\?":)`, "g");
}

export class Masker {
  /** What has been in fields, the newest last. */
  readonly #passwords = new Set<string>();
  readonly #cards = new Set<string>();
  #patterns: [RegExp, (found: string) => string][] | undefined;
  #inBase64: RegExp | undefined;

  /** @param value Of a field for a password, a one-time code or a card's code. */
  learnPassword(value: string) {
    this.#learn(this.#passwords, value);
  }

  learnCard(number: string) {
    this.#learn(this.#cards, number.replace(/\D/g, ""));
  }

  get learned() {
    return { passwords: [...this.#passwords], cards: [...this.#cards] };
  }

  #learn(known: Set<string>, value: string) {
    if (!value) return;
    known.delete(value);
    known.add(value);
    for (const oldest of known) if (known.size > MOST_LEARNED) known.delete(oldest);
    this.#patterns = this.#inBase64 = undefined;
  }

  #maskLearned(text: string) {
    const anyOf = (known: Set<string>, spell: (value: string) => string) =>
      wholeValue(
        [...known]
          .sort((a, b) => b.length - a.length)
          .map(spell)
          .join("|") || "(?!)",
      );
    this.#patterns ??= [
      [anyOf(this.#passwords, spellingsOfPassword), () => MASK],
      [
        anyOf(this.#cards, (digits) => [...digits].join(`${NEXT_VALUE}?`)),
        (found) => MASK + found.replace(/%20|\D/g, "").slice(-4),
      ],
    ];
    return this.#patterns.reduce((masked, [pattern, replacement]) => masked.replace(pattern, replacement), text);
  }

  /** This comes last, as a token with a mask in its middle would no longer be known by its shape. */
  #maskEncoded(text: string) {
    this.#inBase64 ??= new RegExp(
      [...this.#passwords].filter(isDistinctInBase64).map(spellingsInBase64).join("|") || "(?!)",
      "g",
    );
    return text.replace(this.#inBase64, MASK);
  }

  /** A tab's address, or its title, which may repeat that. The host name stays, whatever somebody's password is. */
  address(text: string) {
    const [start = ""] = /^\w+:\/\/[^/@]*\//.exec(text) ?? [];
    return this.#maskEncoded(maskUrls(start + this.#maskLearned(text.slice(start.length)), isSecretInAddress));
  }

  /** The address of a request, or a form's data. */
  request(url: string) {
    return maskUrls(this.address(url), isSecretInRequest);
  }

  /** Cookies keep their names, and a credential its scheme, as those tell what was sent. */
  header(name: string, value: string) {
    if (/^cookie$/i.test(name)) return value.replace(/(^|; ?)([^=;]*=)?[^;]+/g, `$1$2${MASK}`);
    if (/^set-cookie$/i.test(name)) return value.replace(/^([^=;\n]*=)?[^;\n]*/gm, `$1${MASK}`);
    if (/authorization$/i.test(name)) return `${/^(Basic|Bearer|Digest|Negotiate) /i.exec(value)?.[0] ?? ""}${MASK}`;
    const isHidden = !/^access-control-/i.test(name) && (isSecret(name) || /^x-.*-key$/i.test(name));
    return isHidden ? MASK : this.request(maskValues(value));
  }

  /** JSON, form data, multipart data, XML and the fields of HTML. */
  body(body: string) {
    return this.#maskEncoded(maskUrls(maskMarkup(maskValues(this.#maskLearned(body))), isSecretInRequest));
  }

  /** A message of the console, or any other text that a page's scripts have put together. */
  text(text: string) {
    return this.#maskEncoded(maskSentences(maskUrls(maskValues(this.#maskLearned(text)), isSecretInAddress)));
  }
}

const maskers = new WeakMap<object, Masker>();

/** Each session has its own, so that one's passwords neither garble another's results nor can be guessed from them. */
export function maskerOf(session: object) {
  const masker = maskers.get(session) ?? new Masker();
  maskers.set(session, masker);
  return masker;
}

/** The secrets in the addresses that one tab has shown. A page's links inherit them, so they can turn up in any text. */
export class AddressSecrets {
  readonly #passwords = new Set<string>();
  /** Each as `name=value`. */
  readonly #parameters = new Set<string>();

  constructor(readonly maskerNow: () => Masker) {}

  learn(url: string | undefined) {
    if (!url || !URL.canParse(url)) return;
    const { password, search, hash } = new URL(url);
    if (password) this.#passwords.add(password);
    for (const [, , name, value] of (search + hash).matchAll(PARAMETER)) {
      if (this.maskerNow().address(`?${name}=${value}`) !== `?${name}=${value}`)
        this.#parameters.add(`${name}=${value}`);
    }
    for (const known of [this.#passwords, this.#parameters])
      for (const oldest of known) if (known.size > MOST_LEARNED) known.delete(oldest);
  }

  maskPasswords(text: string) {
    return [...this.#passwords].reduce((masked, password) => masked.replaceAll(`:${password}@`, `:${MASK}@`), text);
  }

  mask(text: string) {
    const masked = this.maskPasswords(text);
    if (!this.#parameters.size) return masked;
    return masked.replace(PARAMETER, (whole, before, name, value: string) => {
      // Markdown and sentences put their own marks right after an address.
      const [marks = ""] = /[)\],.]*$/.exec(value.slice(-10)) ?? [];
      const known = [value, value.slice(0, value.length - marks.length)].find((one) =>
        this.#parameters.has(`${name}=${one}`),
      );
      return known === undefined ? whole : `${before}${name}=${MASK}${value.slice(known.length)}`;
    });
  }
}
