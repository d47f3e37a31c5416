"""Runs a policy that LeRobot has trained in the task of its data set, on seeds that the data set has not.

Usage: try_policy.py DATA_SET PRETRAINED_MODEL [--episodes N]
"""

import argparse
import json
from pathlib import Path

import torch
from lerobot.configs.policies import PreTrainedConfig
from lerobot.policies.factory import get_policy_class, make_pre_post_processors

from sateen.tasks import ClothEnv


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--episodes", type=int, default=20)
    options = parser.parse_args()
    facts = json.loads((options.data / "meta/sateen.json").read_bytes())
    env = ClothEnv(facts["task"], **facts["settings"])
    config = PreTrainedConfig.from_pretrained(options.model)
    policy = get_policy_class(config.type).from_pretrained(options.model)
    before, after = make_pre_post_processors(config, options.model)
    first, successes = facts["seed"] + sum(facts["outcomes"].values()) + 10_000, 0
    for seed in range(first, first + options.episodes):
        (seen, info), is_over = env.reset(seed=seed), False
        policy.reset()
        while not is_over:
            batch = {"observation.state": torch.from_numpy(seen["joints"]), "task": env.task.instruction}
            for name in (name.removesuffix("_image") for name in seen if name.endswith("_image")):
                batch[f"observation.images.{name}"] = torch.from_numpy(seen[f"{name}_image"]).permute(2, 0, 1) / 255
            action = after(policy.select_action(before(batch)))[0].cpu().numpy()
            seen, _, succeeded, truncated, info = env.step(action)
            is_over = succeeded or truncated
        successes += info["is_success"]
        print(f"seed {seed}: progress {info['progress']:.2f}, success {info['is_success']}", flush=True)
    print(f"{successes} of {options.episodes} succeeded")


if __name__ == "__main__":
    main()
