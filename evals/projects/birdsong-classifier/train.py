from torch.nn.functional import cross_entropy


def step(model, optimiser, clips, labels):
    optimiser.zero_grad()
    cross_entropy(model(clips), labels).backward()
    optimiser.step()
