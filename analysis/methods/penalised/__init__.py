"""Ridge, the lasso and the elastic net, with glmnet's standardising and scale of penalty."""
