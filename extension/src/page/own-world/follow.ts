// Makes a load that `windows.ts` has held back.

/** A link or a form that would open a tab. */
export interface Load {
  url: string;
  /** The address of the document that it is in. */
  from: string;
  /** Its own, which overrides its document's. */
  referrerPolicy: string;
  form?: {
    method: string;
    enctype: string;
    acceptCharset: string;
    /** One with no value is a file input with no file. */
    fields: [name: string, value: string | null][];
  };
}

/** @param where In a `stand-in` for the load's document (`driver/stand-in.ts`), or from that document in a `pop-up`. */
export default function follow({ url, from, referrerPolicy, form }: Load, where: "stand-in" | "pop-up") {
  const rel = referrerPolicy === "no-referrer" ? "noreferrer" : "noopener";
  if (where === "stand-in" && URL.parse(from)?.origin === origin) history.replaceState(null, "", from);
  if (!form) return void (where === "stand-in" ? location.replace(url) : open(url, "_blank", `popup,${rel}`));
  const { fields, ...attributes } = form;
  const target = where === "stand-in" ? "_self" : "_blank";
  const sender = Object.assign(document.createElement("form"), attributes, { action: url, target, rel, hidden: true });
  const inputs = fields.map(([name, value]) =>
    Object.assign(document.createElement("input"), value === null ? { type: "file" } : { type: "hidden", value }, {
      name,
    }),
  );
  sender.append(...inputs);
  document.documentElement.append(sender);
  // A field's name hides the form's own member of that name.
  HTMLFormElement.prototype.submit.call(sender);
  if (where === "pop-up") Element.prototype.remove.call(sender);
}
