// A form's fields hide the form's own properties of the same name, so that `form.firstChild` may be an input and
// `form.matches` no function. Any node may be a form, so the build (`dev/past-fields.ts`) sends each reading of such a
// property in the library through this function.

// Only this world sees the mark, which is several times quicker to ask for than `instanceof`.
Object.assign(HTMLFormElement.prototype, { tabrelayIsForm: true });

export function pastFields(owner: { tabrelayIsForm?: true } | undefined) {
  if (!owner?.tabrelayIsForm) return owner;
  return new Proxy(owner, {
    get(form, name) {
      const value: unknown = Reflect.get(HTMLFormElement.prototype, name, form);
      return typeof value === "function" ? value.bind(form) : value;
    },
  });
}
