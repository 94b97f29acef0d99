// The phones and tablets that a tab can pass for. Sizes are those of the screen, upright, in CSS pixels.

export type Device = {
  name: string;
  width: number;
  height: number;
  ratio: number;
  system: "iPhone" | "iPad" | "Android";
};

export const DEVICES: Device[] = [
  { name: "iPhone 15", width: 393, height: 852, ratio: 3, system: "iPhone" },
  { name: "iPhone 15 Pro Max", width: 430, height: 932, ratio: 3, system: "iPhone" },
  { name: "iPhone 16", width: 393, height: 852, ratio: 3, system: "iPhone" },
  { name: "iPhone 14", width: 390, height: 844, ratio: 3, system: "iPhone" },
  { name: "iPhone 13", width: 390, height: 844, ratio: 3, system: "iPhone" },
  { name: "iPhone SE", width: 375, height: 667, ratio: 2, system: "iPhone" },
  { name: "Pixel 7", width: 412, height: 915, ratio: 2.625, system: "Android" },
  { name: "Pixel 8", width: 412, height: 915, ratio: 2.625, system: "Android" },
  { name: "Galaxy S24", width: 360, height: 780, ratio: 3, system: "Android" },
  { name: "iPad", width: 820, height: 1180, ratio: 2, system: "iPad" },
  { name: "iPad Mini", width: 744, height: 1133, ratio: 2, system: "iPad" },
  { name: "iPad Pro", width: 1024, height: 1366, ratio: 2, system: "iPad" },
];

/** The device of this name, however it is spaced or cased. With "landscape" after the name, it lies on its side. */
export function deviceNamed(typed: string): Device | undefined {
  const plain = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, "");
  const name = plain(typed).replace(/landscape$/, "");
  const device = DEVICES.find((one) => plain(one.name) === name);
  if (!device || name === plain(typed)) return device;
  return { ...device, name: `${device.name} landscape`, width: device.height, height: device.width };
}

/**
 * How a device's browser introduces itself.
 * @param ownAgent This browser's user agent.
 */
export function identityOf({ system, name }: Device, ownAgent: string) {
  if (system !== "Android") {
    const os = system === "iPhone" ? "iPhone; CPU iPhone OS" : "iPad; CPU OS";
    return {
      userAgent: `Mozilla/5.0 (${os} 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1`,
      platform: system,
    };
  }
  const version = /Chrome\/([\d.]+)/.exec(ownAgent)?.[1];
  const model = name.replace(" landscape", "");
  return {
    userAgent: `Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${version} Mobile Safari/537.36`,
    platform: "Linux armv81",
    userAgentMetadata: { platform: "Android", platformVersion: "14.0.0", architecture: "", model, mobile: true },
  };
}
