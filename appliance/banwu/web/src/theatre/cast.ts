import { Color, Group } from "three";
import type { Skeleton } from "../box/wire";
import { loadAvatar } from "./avatar-file";
import { Dancer } from "./dancer";
import { LOOKS, TROUPES } from "./looks";
import { simplifyShading } from "./toon";

const RETRY_MS = 10_000;

interface Role {
  url: string;
  dancer?: Dancer;
  loading: Promise<void>;
}

/** Who dances: the chosen avatar leads, and light built-in ones of its troupe back it in matching pairs. */
export class Cast {
  readonly object = new Group();
  readonly rim = { value: new Color() }; // the stage's colour, on the edges of built-in avatars
  hasLightLead = false; // a built-in lead then uses the backing dancers' lighter file too
  private readonly roles: Role[] = [];
  private lead = LOOKS[0];
  private unloadable = "";

  constructor(private readonly skeleton: Skeleton) {}

  choose(avatar: string): void {
    this.lead = avatar || LOOKS[0];
    this.unloadable = ""; // it may have been the network that failed
  }

  /** The first `count` dancers. One that is still loading is missing, or stays as it was. */
  call(count: number): (Dancer | undefined)[] {
    const lead = this.lead === this.unloadable ? LOOKS[0] : this.lead;
    const troupe = TROUPES.find((looks) => looks.includes(lead)) ?? TROUPES[0];
    const others = troupe.filter((look) => look !== lead);
    for (const { dancer } of this.roles.slice(count)) dancer?.leave();
    const builtIn = `/avatars/${lead}${this.hasLightLead ? ".lite" : ""}.vrm`;
    return Array.from({ length: count }, (_, place) => {
      if (place === 0) return this.fill(0, LOOKS.includes(lead) ? builtIn : `/api/avatars/${lead}`);
      const pair = Math.floor((place - 1) / 2);
      return this.fill(place, `/avatars/${others[pair % others.length]}.lite.vrm`);
    });
  }

  async assemble(count: number): Promise<void> {
    this.call(count);
    await Promise.all(this.roles.map((role) => role.loading));
  }

  private fill(place: number, url: string): Dancer | undefined {
    const role = (this.roles[place] ??= { url: "", loading: Promise.resolve() });
    if (role.url !== url) {
      const avatar = this.lead;
      role.url = url;
      role.loading = this.load(role, url).catch((error: unknown) => {
        console.warn(`${url} cannot be shown`, error);
        if (url.startsWith("/api/"))
          this.unloadable = avatar; // the show goes on, with the default
        else setTimeout(() => (role.url = ""), RETRY_MS);
      });
    }
    return role.dancer;
  }

  private async load(role: Role, url: string): Promise<void> {
    const { vrm, height } = await loadAvatar(url);
    if (url.startsWith("/avatars/")) simplifyShading(vrm, this.rim);
    const dancer = new Dancer(vrm, height, this.skeleton);
    if (role.url !== url) return dancer.dispose();
    role.dancer?.dispose();
    role.dancer = dancer;
    this.object.add(dancer.object);
  }
}
