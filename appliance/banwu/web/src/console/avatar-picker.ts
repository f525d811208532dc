import { api, reply } from "../box/api";
import type { Avatar } from "../box/schema";
import { el } from "../dom";
import { LOOKS } from "../theatre/looks";
import "./avatar-picker.css";
import { follow, keepListed } from "./live";
import { changes, ChangeQueue, changeSettings } from "./saving";
import { button, card, check, chip, view } from "./widgets";
import { type Phrase, say } from "./words";

export function avatarPicker(): HTMLElement {
  const uploads = new ChangeQueue();
  let chosen = "";
  const chips = el("div", { className: "avatars" });
  const drawChips = view(chips, (added: Avatar[]) => [
    ...LOOKS.map((look) => {
      const id = look === LOOKS[0] ? "" : look; // the settings call the default avatar ""
      return chip("avatar", id, () => pick(id), picture(look), say(look as Phrase));
    }),
    ...added.map((avatar) => {
      const { id, name } = avatar;
      const choice = chip("avatar", id, () => pick(id), picture(id), name);
      return el("div", {}, choice, removeButton(avatar));
    }),
  ]);
  function showAdded(added: Avatar[]): void {
    drawChips(added);
    check(chips, chosen);
  }
  const list = async () => showAdded(await reply(api.GET("/api/avatars")));

  const file = el("input", { type: "file", hidden: true, onchange: () => void upload() }); // phones know no .vrm to accept
  const add = button("addAvatar", () => file.click());
  const element = card("avatar", chips, el("div", { className: "row wrap" }, add, file));
  async function upload(): Promise<void> {
    const [picked] = file.files ?? [];
    file.value = "";
    if (!picked) return;
    add.disabled = true;
    await uploads.save(element, async () => {
      const { id } = await reply(
        api.POST("/api/avatars", {
          params: { query: { name: picked.name.replace(/\.vrm$/i, "") } },
          headers: { "Content-Type": "application/octet-stream" },
          body: picked,
          bodySerializer: (file) => file,
        }),
      );
      await list();
      pick(id);
    });
    add.disabled = false;
  }

  /** It deletes the avatar that it lies under and names, whichever leads by then. */
  function removeButton({ id, name }: Avatar): HTMLElement {
    const remove = button("removeAvatar", async () => {
      if (!confirm(`${name}\n${say("sure")}`)) return;
      const params = { path: { id } };
      await changes.save(element, async () => showAdded(await reply(api.DELETE("/api/avatars/{id}", { params }))));
    });
    remove.setAttribute("aria-label", `${say("removeAvatar")} ${name}`);
    return remove;
  }

  function pick(avatar: string): void {
    changeSettings(element, { avatar });
  }
  keepListed(list);
  follow(({ settings }) => {
    chosen = settings.avatar === LOOKS[0] ? "" : settings.avatar;
    check(chips, chosen);
  });
  return element;
}

/** Fetched by script, since an image's own request carries no credential. Without it, the name is enough. */
function picture(id: string): HTMLElement {
  const image = el("img", { alt: "", onload: () => URL.revokeObjectURL(image.src) });
  reply(api.GET("/api/avatars/{id}/picture", { params: { path: { id } }, parseAs: "blob" })).then(
    (png) => (image.src = URL.createObjectURL(png)),
    (error: unknown) => console.warn(`the avatar ${id} has no picture`, error),
  );
  return image;
}
