/** What picture.html and the stage in its frame tell each other. The picture's page asks, and the stage answers. */
import type { Stage } from "../box/schema";

export interface FromPicture {
  showing: boolean; // whether there is a picture under the stage
  frameGap: number; // seconds that the stage must leave between its frames
}

export interface FromStage {
  transparent: boolean;
  stage?: Stage; // the latest that the box has said
}
