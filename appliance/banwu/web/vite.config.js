import { readFileSync } from "node:fs";
import { defineConfig } from "vite";

const BUNDLED = ["three", "@pixiv/three-vrm", "@msgpack/msgpack", "openapi-fetch", "@fontsource-variable/noto-sans-sc"];

/** What is bundled must travel with its licence. */
const licences = {
  name: "licences",
  generateBundle() {
    const texts = BUNDLED.map((name) => `== ${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);
    this.emitFile({ type: "asset", fileName: "licences.txt", source: texts.join("\n\n") });
  },
};

export default defineConfig({
  base: "./", // the kiosk opens picture.html from the disk
  plugins: [licences],
  build: {
    target: ["chrome87", "safari14"], // the oldest browsers that docs/stage.md and docs/guests.md promise
    assetsInlineLimit: 0, // the font's many slices load only when a character needs one
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rollupOptions: { input: ["index.html", "console.html", "guests.html", "picture.html", "video.html"] },
  },
});
