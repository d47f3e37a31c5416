// Works out what meets what along each seam.
#pragma once

#include "host/garment/cad/joins.h"

namespace sateen::cad {

// Sets each side's path, with its parts in the order in which the other seams join them.
void order_sides(const Blanks& blanks, std::vector<Join>& joins);

// Once the blanks are laid out: draws the lines on which pieces are topstitched, turns all sides of a seam the same way
// and presses those that fold back. Throws if they cannot match. `unit` is for messages.
void align_sides(Blanks& blanks, std::vector<Join>& joins, double unit);

// Cuts the tracks where a line meets an edge or another line.
void cut_at_meetings(Blank& blank);

// Cuts the sides of a seam so that each has as many runs, which meet one to one.
std::vector<Path> match_sides(Blanks& blanks, const Join& join);

}  // namespace sateen::cad
