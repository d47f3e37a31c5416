#include "host/scene/file/scene_reader.h"
#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using testing::HasSubstr;

// Changes the sample, which is valid, in one way.
void expect_refused(const std::string& setting, const std::string& place, const std::string& fix) {
  const std::string message = error_of([&] { load_scene(sample_folder() / "scene.json", {setting}); });
  for (const std::string& part : {std::string("scene.json"), place, fix}) EXPECT_THAT(message, HasSubstr(part));
}

void expect_unreadable(const std::string& text, const std::string& place, const std::string& fix) {
  const std::string message = error_of([&] { parse_scene(text, sample_folder()); });
  for (const std::string& part : {place, fix}) EXPECT_THAT(message, HasSubstr(part));
}

TEST(SceneErrors, BadSyntaxIsGivenALineAndColumn) {
  expect_unreadable("{\n  \"up\": \"y\",\n}", "line 3, column 1", "remove the last comma");
  expect_unreadable("{\r\n\"gravity\": [0, NaN, 0]}", "line 2, column 16", "finite number");
  expect_unreadable(R"({"gravity": [0, 1e999, 0]})", "1e999", "smaller number");
  expect_unreadable(R"({"time": {"fps": 29,97}})", "29,97", "decimal point");
  expect_unreadable(R"({"cloths": [{"mesh": "C:\work\a.obj"}]})", "line 1, column 26", "forward slashes");
  expect_unreadable("{\"up\": \"\xE9\"}", "line 1", "save the file as UTF-8");
  expect_unreadable("", "line 1, column 1", "one JSON object");
  expect_unreadable("[1]", "the top level is [1]", "write an object");
}

TEST(SceneErrors, RepeatedKeyIsRefused) {
  expect_unreadable(R"({"cloths": [{}, {"scale": 1, "scale": 2}]})", "cloths.1.scale is given twice", "keep one");
}

TEST(SceneErrors, UnknownWordSuggestsTheNearest) {
  expect_refused("gravty=1", "gravty is 1: unknown key", "nearest is \"gravity\"");
  expect_refused("time.FPS=1", "time.FPS", "nearest is \"fps\"");
  expect_refused("fabrics.denim.bend=1", "fabrics.denim.bend", "nearest is \"bending\"");
  expect_refused("cloths.0.pins.0.motion.0.rotation=1", "motion.0.rotation", "nearest is \"rotate\"");
  expect_refused("cloths.0.fabric=denin", "cloths.0.fabric is \"denin\"", "nearest is \"denim\"");
  expect_refused("colliders.1.shape=spere", "colliders.1.shape", "nearest is \"sphere\"");
  expect_refused("colliders.1.size=[1,1,1]", "colliders.1.size", "a sphere takes \"radius\"");
}

TEST(SceneErrors, WrongTypeIsNeverConverted) {
  expect_refused("time.fps=\"60\"", "time.fps is \"60\"", "without quotes");
  expect_refused("time.frames=2.5", "time.frames is 2.5", "whole number");
  expect_refused("version=\"1\"", "version is \"1\"", "without quotes");
  expect_refused("time.stop_at_rest=1", "time.stop_at_rest is 1", "true or false");
  expect_refused("time=3", "time is 3", "an object");
  expect_refused("gravity=[0,-9,81,0]", "gravity is [0,-9,81,0]", "three numbers");
  expect_refused("colliders={}", "colliders is {}", "a list");
  expect_refused("solver.substeps=many", "solver.substeps is \"many\"", "or \"auto\"");
  expect_refused("cloths.3.links.0.stiffness=rigid", "stiffness is \"rigid\"", "or \"hard\"");
}

TEST(SceneErrors, ValueOutOfRangeIsRefused) {
  for (const std::string key : {"density", "thickness", "compression", "strain_limit"}) {
    expect_refused("fabrics.denim." + key + "=0", key + " is 0", "positive number");
  }
  expect_refused("fabrics.denim.stretch=[1,-1]", "stretch.1 is -1", "from 0");
  expect_refused("fabrics.denim.poisson=1", "poisson is 1", "strictly between");
  expect_refused("cloths.0.scale=-1", "scale is -1", "positive number");
  expect_refused("cloths.0.grain=[0,0,0]", "grain is [0,0,0]", "not zero");
  expect_refused("colliders.0.normal=[0,0,0]", "normal is [0,0,0]", "not zero");
  expect_refused("solver.iterations=0", "iterations is 0", "from 1");
}

TEST(SceneErrors, MissingPartIsNamed) {
  expect_unreadable("{}", "cloths is missing", "needs a cloth");
  expect_refused("cloths.4={}", "cloths.4", R"(either "mesh" or "sheet")");
  expect_refused("cloths.2.mesh=square.obj", "cloths.2", R"(either "mesh" or "sheet")");
  expect_refused("colliders.7={}", "colliders.7.shape is missing", "\"plane\"");
  expect_refused("colliders.7.shape=sphere", "colliders.7.radius is missing", "positive number");
  expect_refused("cloths.0.mesh=absent.obj", "cloths.0.mesh is \"absent.obj\"", "cannot read");
}

TEST(SceneErrors, AbsurdSizeIsRefusedBeforeItIsBuilt) {
  expect_refused(R"(cloths.2.sheet={"size": 1000, "spacing": 0.001})", "1e+12 vertices", "raise \"spacing\"");
  expect_refused("cloths.0.translate=[1e39,0,0]", "translate.0 is 1e+39", "to 1e+09");
  expect_refused("cloths.1.scale=1e9", "cloths.1", "beyond the limit");
  expect_refused("time.frames=1e12", "time.frames", "to 100000000");
  expect_unreadable(std::string(1'000'000, '['), "nested over 32 deep", "remove the extra brackets");
}

TEST(SceneErrors, NewerVersionIsNamedBeforeItsNewKeys) {
  expect_unreadable(R"({"version": 2, "aerodynamics": {}})", "version is 2", "install a newer one");
}

TEST(SceneErrors, PinsNeedValidVerticesAndOrderedKeys) {
  expect_refused("cloths.0.pins.0.vertices.1=4", "vertices.1 is 4", "from 0 to 3");
  expect_refused("cloths.0.leashes.0.vertices=[-1]", "vertices.0 is -1", "from 0 to 3");
  expect_refused("cloths.0.pins.0.vertices=[]", "vertices is []", "at least one vertex");
  expect_refused("cloths.0.pins.1.vertices=[3,1]", "vertex 1 is also in cloths.0.pins.0", "one pin");
  expect_refused("cloths.0.pins.0.motion.1.time=0", "motion.1.time is 0", "rising time");
}

TEST(SceneErrors, LinksNeedLengthAndMass) {
  expect_refused("cloths.3.links.0.edges=[[1,1]]", "edges.0 is [1,1]", "two different vertices");
  expect_refused("cloths.3.links.1.density=0", "links.1.density is 0: vertex 2", "positive density");
  expect_refused("cloths.3.links=[]", "cloths.3.mesh", "no faces");
  Scratch scratch;
  const std::string doubled = scratch.write("doubled.obj", "v 0 0 0\nv 1 0 0\nv 1 0 0").string();
  expect_refused("cloths.3.mesh=" + doubled, "links.1.edges.0 is [1,2]", "coincide");
}

TEST(SceneErrors, RestShapeMustFitTheMesh) {
  expect_refused("cloths.0.mesh=square_rest.obj", "cloths.0.rest is \"uv\"", "no UVs");
  expect_refused("cloths.1.rest=tetrahedron.obj", "4 triangles, but the cloth has 4 and 2", "from one mesh");
  expect_refused("cloths.1.rest=flat", "rest is \"flat\"", R"("mesh", "uv")");
  Scratch scratch;
  const std::string turned = scratch.write("turned.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 2 3 4 1").string();
  expect_refused("cloths.1.rest=" + turned, "triangle 0 differs", "from one mesh");
}

TEST(SceneErrors, ColliderMeshMustHaveASurface) {
  expect_refused("colliders.5.mesh=square.obj", "colliders.5.mesh", "not in one plane");
  expect_refused("colliders.6.mesh=cord.obj", "colliders.6.mesh", "no faces");
}

TEST(SceneErrors, FabricCannotDescendFromItself) {
  expect_refused("fabrics.denim.base=damp denim", "fabrics.denim.base", "its own base");
  expect_refused("fabrics.denim.base=hessian", "base is \"hessian\"", "unknown name");
}

TEST(SceneErrors, BadOverrideIsQuoted) {
  expect_refused("time.frames", "--set time.frames", "PATH=VALUE");
  expect_refused("time..frames=1", "--set time..frames=1", "single dots");
  expect_refused("cloths[0].scale=1", "--set cloths[0].scale=1", "cloths.0.scale");
  expect_refused("cloths.999999999.scale=1", "--set cloths.999999999", "a list of 4");
  expect_refused("time.fps.x=1", "--set time.fps.x=1", "single value");
  expect_refused("gravity=[0,1", "--set gravity=[0,1", "bracket");
}

}  // namespace
}  // namespace sateen
