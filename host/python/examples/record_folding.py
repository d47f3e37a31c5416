"""Records a scripted policy as it folds a T-shirt, for imitation learning with robomimic."""

import argparse

import gymnasium

from sateen.tasks import FoldingPolicy, record

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("mesh", help="the T-shirt as an OBJ file, in any units and with any axis up")
parser.add_argument("-o", "--output", default="folding.hdf5", help="a file that exists is continued")
parser.add_argument("--episodes", type=int, default=20)
parser.add_argument("--worlds", type=int, default=4, help="episodes that run at a time")
parser.add_argument("--quality", choices=["draft", "default", "fine"], default="default")
arguments = parser.parse_args()

envs = gymnasium.make_vec(
    "Sateen/Fold-v0",
    num_envs=min(arguments.worlds, arguments.episodes),
    mesh=arguments.mesh,
    size=0.65,  # metres from hem to collar
    fabric="interlock",
    observe=["image", "depth"],
    image_size=(160, 160),
    quality=arguments.quality,
    max_episode_steps=30,
)
successes = record(envs, FoldingPolicy(envs), arguments.output, arguments.episodes, resume=True)
print(f"{arguments.output}: {len(successes)} episodes, {sum(successes)} of them folded")
